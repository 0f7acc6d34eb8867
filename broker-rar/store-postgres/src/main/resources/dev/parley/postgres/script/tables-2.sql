-- What format 2 adds. A new store and the migration run these same statements.

-- In a tally, the size of the messages that are in the box now. In an entry, that of the message that enters or leaves.
ALTER TABLE parley.tally ADD COLUMN bytes bigint NOT NULL DEFAULT 0;
ALTER TABLE parley.tally_entry ADD COLUMN bytes integer NOT NULL DEFAULT 0;
CREATE INDEX tally_transmission ON parley.tally (service) WHERE box = 1;

CREATE INDEX remote_by_service ON parley.endpoint (far_service, handle) WHERE service = {remote service};

-- A query for one handle never repeats these conditions, so the planner cannot choose these indexes for it.
CREATE INDEX plain_reviewed ON parley.message (reviewed_for, owner, handle) WHERE reviewed_for >= 0;
CREATE INDEX plain_in_group ON parley.message (group_id, handle) WHERE origin IS NOT NULL AND group_id <> handle;
CREATE INDEX reminder_in_group ON parley.message (group_id) WHERE kind = 'REMINDER';
CREATE INDEX plain_due ON parley.message (due_at, handle) WHERE due_at < 9223372036854775807;

-- HeaderKeys explains these keys. The indexes have "owner" and not "service", so that a query by key can be written
-- in a way that no other index serves.
ALTER TABLE parley.message ADD COLUMN correlation_key bigint, ADD COLUMN id_key bigint;
CREATE INDEX message_by_correlation ON parley.message (correlation_key, owner, rank) WHERE correlation_key IS NOT NULL AND box = 0;
CREATE INDEX message_by_id ON parley.message (id_key, owner, rank) WHERE id_key IS NOT NULL AND box = 0;

-- How often groups have been unparked. Their messages come back at ranks that searches have already read.
ALTER TABLE parley.broker ADD COLUMN unparks bigint NOT NULL DEFAULT 0;

-- The records in the Java package engine.table explain these tables.
CREATE TABLE parley.group_state (
    id uuid PRIMARY KEY,
    state bytea NOT NULL
) WITH (fillfactor = 70, {autovacuum});

CREATE TABLE parley.notification_state (
    id uuid PRIMARY KEY,
    dialog uuid,
    poisoning bigint NOT NULL,
    activated_at bigint NOT NULL
);

CREATE TABLE parley.parked_group (
    id uuid PRIMARY KEY,
    service text NOT NULL,
    dialog uuid NOT NULL,
    sequence_number bigint NOT NULL,
    type text NOT NULL,
    parked_at bigint NOT NULL,
    cause text NOT NULL
);

CREATE TABLE parley.set_aside (
    id uuid PRIMARY KEY,
    dialog uuid NOT NULL,
    conversation uuid NOT NULL,
    initiator boolean NOT NULL,
    service text NOT NULL,
    far_service text NOT NULL,
    contract text NOT NULL,
    group_id uuid,
    priority integer NOT NULL,
    sequence_number bigint NOT NULL,
    kind text NOT NULL,
    type text NOT NULL,
    validation text NOT NULL,
    enqueued_at bigint NOT NULL,
    failures integer NOT NULL,
    failed_at bigint NOT NULL,
    set_aside_at bigint NOT NULL,
    reason text NOT NULL,
    root_cause text NOT NULL,
    failure text,
    envelope bytea NOT NULL,
    body bytea NOT NULL
);

CREATE TABLE parley.repair_log (
    id uuid PRIMARY KEY,
    begun_at bigint NOT NULL,
    operator text NOT NULL,
    act text NOT NULL,
    changed bigint NOT NULL
);

CREATE TABLE parley.closing_endpoint (
    id uuid PRIMARY KEY,
    reason text,
    cause text NOT NULL,
    dead_letter boolean NOT NULL,
    failed boolean NOT NULL
);

CREATE TABLE parley.remote_endpoint (
    id uuid PRIMARY KEY,
    own_service integer NOT NULL,
    far_service text NOT NULL,
    contract text NOT NULL,
    sealed boolean NOT NULL,
    sealed_key bytea NOT NULL,
    far_broker text,
    opened boolean NOT NULL,
    far_closed boolean NOT NULL,
    settled boolean NOT NULL,
    refusal_code integer NOT NULL,
    refusal text,
    fragment_sequence bigint NOT NULL,
    fragment_offset integer NOT NULL,
    acknowledged_digest bigint NOT NULL,
    stored_digest bigint,
    far_error_code integer NOT NULL,
    far_error text,
    receipt_is_final boolean NOT NULL,
    close_acknowledged boolean NOT NULL,
    forgotten_as text,
    own_close text,
    own_close_removal text,
    retry_at bigint,
    blocked_rank integer,
    wait_reason text,
    attempts integer NOT NULL,
    obstacle text,
    notice_reason text,
    notice text,
    unanswered text
) WITH (fillfactor = 70, {autovacuum});

CREATE TABLE parley.close_marker (
    id uuid PRIMARY KEY,
    kind text NOT NULL,
    removal text
) WITH ({autovacuum});

CREATE TABLE parley.delivery_attempt (
    id uuid PRIMARY KEY,
    sequence_number bigint NOT NULL,
    repeated boolean NOT NULL,
    unfinished boolean NOT NULL
);

CREATE TABLE parley.running_node (
    id uuid PRIMARY KEY,
    process text NOT NULL
);

CREATE TABLE parley.unclean_stop (
    id uuid PRIMARY KEY,
    noticed_at bigint NOT NULL
);

CREATE TABLE parley.forced_branch (
    id uuid PRIMARY KEY,
    format_id integer NOT NULL,
    global_id text NOT NULL,
    qualifier text NOT NULL,
    owner integer NOT NULL,
    node text,
    committed boolean NOT NULL,
    forced_at bigint NOT NULL
);

CREATE TABLE parley.queue_reader (
    id uuid PRIMARY KEY,
    node uuid NOT NULL,
    queue integer NOT NULL,
    read_at bigint NOT NULL
);

CREATE TABLE parley.broker_lease (
    id uuid PRIMARY KEY,
    holder uuid NOT NULL,
    expires_at bigint NOT NULL
);

CREATE TABLE parley.mailbox (
    id uuid PRIMARY KEY,
    service integer NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    durable boolean NOT NULL,
    creator integer,
    topic text,
    selector text,
    excluded text,
    shared boolean NOT NULL
) WITH ({autovacuum});

CREATE TABLE parley.mailbox_holder (
    id uuid PRIMARY KEY,
    service integer NOT NULL,
    node uuid NOT NULL
) WITH ({autovacuum});

CREATE TABLE parley.lapsed_mailbox (
    id uuid PRIMARY KEY,
    service integer NOT NULL,
    name text NOT NULL,
    topic text,
    lapsed_at bigint NOT NULL
);

CREATE TABLE parley.outbox_receipt (
    id uuid PRIMARY KEY,
    batch uuid NOT NULL,
    posted bytea NOT NULL
);

CREATE TABLE parley.deduplication_key (
    id uuid PRIMARY KEY,
    expires_at bigint NOT NULL
) WITH (fillfactor = 90, {autovacuum});

CREATE TABLE parley.contested_post (
    id uuid PRIMARY KEY,
    key_id uuid NOT NULL,
    key_expires_at bigint NOT NULL,
    sent_at bigint NOT NULL,
    group_id uuid NOT NULL,
    service integer NOT NULL,
    origin text NOT NULL,
    priority integer NOT NULL,
    deliver_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    reviewed_for bigint NOT NULL,
    type text NOT NULL,
    validation text NOT NULL,
    envelope bytea NOT NULL,
    body bytea NOT NULL
) WITH ({autovacuum});

CREATE TABLE parley.awaited_reply (
    id uuid PRIMARY KEY,
    expires_at bigint NOT NULL
) WITH ({autovacuum});

-- The conditions hide these indexes from queries by id, as with endpoint_reviewed.
CREATE INDEX key_expiry ON parley.deduplication_key (expires_at, id) WHERE expires_at >= 0;
CREATE INDEX contested_by_age ON parley.contested_post (sent_at, id) WHERE sent_at >= 0;
CREATE INDEX reply_expiry ON parley.awaited_reply (expires_at, id) WHERE expires_at >= 0;

-- Groups that have lost their last member, and whose rows in conversation_group are still to be deleted.
CREATE TABLE parley.vacated_group (
    id uuid NOT NULL
) WITH ({autovacuum});

-- As for tally_entry, which has no key either.
ALTER TABLE parley.vacated_group REPLICA IDENTITY FULL;

-- For each recent mailbox_version of the broker, the ids of the rows that it changed in the three tables above.
CREATE TABLE parley.mailbox_change (
    version bigint PRIMARY KEY,
    made_at timestamptz NOT NULL,
    ids uuid[] NOT NULL
) WITH ({autovacuum});

-- For the views for DBAs. Only they repeat the condition on far_handle, which is always true.
CREATE INDEX remote_by_own_side ON parley.endpoint (far_handle) WHERE service = {remote service} AND far_handle > {min uuid};
CREATE INDEX mailbox_by_service ON parley.mailbox (service);

CREATE INDEX remote_retry ON parley.remote_endpoint (retry_at, id) WHERE retry_at IS NOT NULL;
CREATE INDEX remote_blocked ON parley.remote_endpoint (blocked_rank, id) WHERE blocked_rank IS NOT NULL;

-- What the SQL functions have been asked for. Callers only insert, and the engine deletes each row in the
-- transaction that applies it. The ids order the calls, so the sequence must not be cached.
CREATE SEQUENCE parley.request_id;

CREATE TABLE parley.post_request (
    id bigint NOT NULL DEFAULT nextval('parley.request_id'),
    made_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    last_change integer NOT NULL,
    is_text boolean NOT NULL,
    service text COLLATE "C" NOT NULL,
    type text NOT NULL,
    group_key text,
    headers jsonb,
    body bytea NOT NULL,
    deduplication_key text,
    deliver_at timestamptz,
    PRIMARY KEY (service, id)
) WITH ({autovacuum}, toast.vacuum_truncate = false);

-- "kind" is BEGIN, SEND or END, and each uses its own group of the last columns. "made_by" is the caller's transaction.
-- "conversation" is null until the dialog is stored, as the engine derives it from an initiator's handle.
CREATE TABLE parley.dialog_request (
    handle uuid NOT NULL,
    id bigint NOT NULL,
    made_at timestamptz NOT NULL,
    made_by xid8 NOT NULL,
    kind text NOT NULL,
    conversation uuid,
    initiator boolean NOT NULL,
    service text NOT NULL,
    far_service text NOT NULL,
    contract text NOT NULL,

    group_id uuid,
    expires_at timestamptz,
    encryption boolean,
    last_change integer,

    type text,
    is_text boolean,
    headers jsonb,
    body bytea,

    error_code integer,
    description text,
    PRIMARY KEY (handle, id)
) WITH ({autovacuum}, toast.vacuum_truncate = false);

-- For the metrics. The condition hides the index from other queries, as with endpoint_reviewed.
CREATE INDEX dialog_request_by_age ON parley.dialog_request (made_at) WHERE made_at > '-infinity';

CREATE INDEX dialog_request_in_group ON parley.dialog_request (group_id) WHERE group_id IS NOT NULL;

ALTER TABLE parley.post_request ALTER COLUMN body SET STORAGE EXTERNAL;
ALTER TABLE parley.dialog_request ALTER COLUMN body SET STORAGE EXTERNAL;

-- The role that calls a function. Inside one that runs as its owner, current_user no longer tells. So each takes an
-- argument of this type, whose check runs outside it and lets no role name another.
CREATE DOMAIN parley.caller AS name CONSTRAINT is_the_current_user CHECK (VALUE = current_user);

-- The catalog's projection, which is written with each change of the catalog. CatalogProjection explains these tables.
-- "max_body_size" is the setting of the node that started last.
ALTER TABLE parley.broker ADD COLUMN projected_version bigint NOT NULL DEFAULT 0,
    ADD COLUMN last_change integer NOT NULL DEFAULT 0, ADD COLUMN max_body_size integer NOT NULL DEFAULT 67108864,
    ADD COLUMN obstacle text;

CREATE TABLE parley.projected_queue (
    id integer PRIMARY KEY,
    schema_name text NOT NULL,
    name text NOT NULL,
    quoted text NOT NULL,
    enabled boolean NOT NULL,
    retention boolean NOT NULL
);

CREATE TABLE parley.projected_service (
    id integer PRIMARY KEY,
    name text NOT NULL UNIQUE,
    queue integer NOT NULL,
    local boolean NOT NULL,
    takes_default boolean NOT NULL,
    limited boolean NOT NULL,
    obstacle text
);

CREATE TABLE parley.projected_contract (
    id integer PRIMARY KEY,
    name text NOT NULL UNIQUE
);

CREATE TABLE parley.projected_message_type (
    id integer PRIMARY KEY,
    name text NOT NULL UNIQUE
);

CREATE TABLE parley.projected_acceptance (
    service integer,
    contract integer,
    PRIMARY KEY (service, contract)
);

CREATE TABLE parley.projected_allowance (
    contract integer,
    message_type integer,
    by_initiator boolean NOT NULL,
    by_target boolean NOT NULL,
    PRIMARY KEY (contract, message_type)
);

CREATE TABLE parley.projected_limit (
    queue integer,
    option text NOT NULL,
    most bigint NOT NULL,
    lifting text NOT NULL
);

CREATE TABLE parley.projected_user (
    known_as text PRIMARY KEY,
    id integer NOT NULL,
    name text NOT NULL,
    connects boolean NOT NULL
);

CREATE TABLE parley.projected_rule (
    permission text NOT NULL,
    object integer,
    user_id integer,
    precedence integer NOT NULL,
    allows boolean NOT NULL
);

CREATE TABLE parley.projected_poster (
    service integer,
    role text,
    PRIMARY KEY (service, role)
);

CREATE INDEX projected_limit_of_queue ON parley.projected_limit (queue);
CREATE INDEX projected_user_in_any_case ON parley.projected_user (lower(known_as));
CREATE INDEX projected_rule_of_object ON parley.projected_rule (object, user_id);

-- As for tally_entry, which has no key either.
ALTER TABLE parley.projected_limit REPLICA IDENTITY FULL;
ALTER TABLE parley.projected_rule REPLICA IDENTITY FULL;
