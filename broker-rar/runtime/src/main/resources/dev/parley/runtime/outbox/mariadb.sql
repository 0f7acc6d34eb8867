-- Parley's outbox. Insert to_service, and body or binary_body. message_type, group_key and headers are optional.
CREATE TABLE {table} (
    id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    to_service VARCHAR(256) NOT NULL,
    message_type VARCHAR(256) NOT NULL DEFAULT 'DEFAULT',
    group_key TEXT,
    headers LONGTEXT,
    body LONGTEXT,
    binary_body LONGBLOB,
    token VARCHAR(36) CHARACTER SET ascii NOT NULL DEFAULT (UUID()),
    created_at DATETIME(3) NOT NULL DEFAULT (UTC_TIMESTAMP(3)),
    row_size BIGINT AS (COALESCE(LENGTH(body), 0) + COALESCE(LENGTH(binary_body), 0)
        + COALESCE(LENGTH(headers), 0) + COALESCE(LENGTH(group_key), 0)) STORED,
    error_number INT NOT NULL DEFAULT 0,
    error_text VARCHAR(500),
    KEY {name}_order (error_number, to_service, id, token, row_size)
) ENGINE = InnoDB DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- The first broker that reaches the outbox writes itself in here.
CREATE TABLE {owner} (
    id INT NOT NULL PRIMARY KEY,
    broker_id VARCHAR(36) NOT NULL,
    outbox_id VARCHAR(36) NOT NULL
) ENGINE = InnoDB;
