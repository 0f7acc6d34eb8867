-- Parley's outbox. Insert to_service, and body or binary_body. message_type, group_key and headers are optional.
CREATE TABLE {table} (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- A name that Parley could not read would keep it from listing any row.
    to_service varchar(256) COLLATE "C" NOT NULL CHECK (convert_to(to_service, 'UTF8') IS NOT NULL),
    message_type varchar(256) NOT NULL DEFAULT 'DEFAULT',
    group_key text,
    headers text,
    body text,
    binary_body bytea,
    token varchar(36) NOT NULL DEFAULT gen_random_uuid(),
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    row_size bigint GENERATED ALWAYS AS (coalesce(octet_length(body), 0)::bigint + coalesce(octet_length(binary_body), 0)
        + coalesce(octet_length(headers), 0) + coalesce(octet_length(group_key), 0)) STORED,
    error_number integer NOT NULL DEFAULT 0,
    error_text varchar(500)
-- To shorten the table, vacuum would lock the writers out.
) WITH (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

CREATE INDEX {name}_order ON {table} (error_number, to_service, id);

-- The first broker that reaches the outbox writes itself in here.
CREATE TABLE {owner} (
    id integer PRIMARY KEY,
    broker_id varchar(36) NOT NULL,
    outbox_id varchar(36) NOT NULL
);
