-- What format 2 adds or rebuilds. A new store and the migration run these same statements.

-- The size of the messages that are in the box now.
ALTER TABLE tally ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tally_transmission ON tally (service) WHERE box = 1;

-- Service 65535 is that of the remote endpoints.
CREATE INDEX remote_by_service ON endpoint (far_service) WHERE service = 65535;

-- Apart from `priority`, the columns from `origin` to `offered` are null unless it is a plain message, which has no
-- endpoint. Such a message is `offered` while claims are to find it. HeaderKeys explains the two keys. The body comes
-- last, as SQLite reads a row from its start.
CREATE TABLE message (
    id INTEGER PRIMARY KEY, handle BLOB NOT NULL, box INTEGER NOT NULL, sequence INTEGER NOT NULL,
    service INTEGER NOT NULL, kind TEXT NOT NULL, type TEXT NOT NULL, validation TEXT NOT NULL,
    enqueued_at INTEGER NOT NULL, failures INTEGER NOT NULL DEFAULT 0, failed_at INTEGER NOT NULL DEFAULT 0,
    deliveries INTEGER NOT NULL DEFAULT 0,
    origin TEXT, group_id BLOB, priority INTEGER, deliver_at INTEGER, expires_at INTEGER, due_at INTEGER,
    reviewed_for INTEGER, offered INTEGER, correlation_key INTEGER, id_key INTEGER,
    size INTEGER NOT NULL, large_body INTEGER, failure TEXT, envelope BLOB NOT NULL, body BLOB) STRICT;
CREATE UNIQUE INDEX message_key ON message (handle, box, sequence);
CREATE INDEX message_aside ON message (box, service, id, handle) WHERE box != 0;
CREATE INDEX message_large_body ON message (large_body) WHERE large_body IS NOT NULL;
CREATE INDEX message_by_correlation ON message (correlation_key, service, priority DESC, id) WHERE correlation_key IS NOT NULL AND box = 0;
CREATE INDEX message_by_id ON message (id_key, service, priority DESC, id) WHERE id_key IS NOT NULL AND box = 0;

-- Each index that a commit touches costs a page of log. So the usual plain message, which is alone in its group and has
-- no time limit, is only in the first two of these.
CREATE INDEX plain_reviewed ON message (reviewed_for, service, handle) WHERE reviewed_for IS NOT NULL;
CREATE INDEX plain_alone ON message (service, priority DESC, id, group_id) WHERE offered AND group_id = handle;
CREATE INDEX plain_grouped_by_age ON message (service, priority DESC, id, group_id) WHERE offered AND group_id != handle;
CREATE INDEX plain_grouped_by_group ON message (service, priority DESC, group_id, id) WHERE offered AND group_id != handle;
CREATE INDEX plain_in_group ON message (group_id, offered, handle) WHERE group_id != handle;
CREATE INDEX plain_parked ON message (service, id) WHERE NOT offered AND box = 0;
CREATE INDEX plain_due ON message (due_at, handle) WHERE due_at IS NOT NULL;
CREATE INDEX transmission_by_age ON message (service, enqueued_at) WHERE box = 1;
CREATE INDEX reminder_in_group ON message (group_id) WHERE kind = 'REMINDER';

-- The records in the package dev.parley.engine.table explain these tables.
CREATE TABLE group_state (
    id BLOB NOT NULL PRIMARY KEY, state BLOB NOT NULL) STRICT;
CREATE TABLE notification_state (
    id BLOB NOT NULL PRIMARY KEY, dialog BLOB, poisoning INTEGER NOT NULL, activated_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE parked_group (
    id BLOB NOT NULL PRIMARY KEY, service TEXT NOT NULL, dialog BLOB NOT NULL, sequence_number INTEGER NOT NULL,
    type TEXT NOT NULL, parked_at INTEGER NOT NULL, cause TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE set_aside (
    id BLOB NOT NULL PRIMARY KEY, dialog BLOB NOT NULL, conversation BLOB NOT NULL, initiator INTEGER NOT NULL,
    service TEXT NOT NULL, far_service TEXT NOT NULL, contract TEXT NOT NULL, group_id BLOB,
    priority INTEGER NOT NULL, sequence_number INTEGER NOT NULL,
    kind TEXT NOT NULL, type TEXT NOT NULL, validation TEXT NOT NULL, enqueued_at INTEGER NOT NULL,
    failures INTEGER NOT NULL, failed_at INTEGER NOT NULL, set_aside_at INTEGER NOT NULL, reason TEXT NOT NULL,
    root_cause TEXT NOT NULL, failure TEXT, envelope BLOB NOT NULL, body BLOB NOT NULL) STRICT;
CREATE TABLE closing_endpoint (
    id BLOB NOT NULL PRIMARY KEY, reason TEXT, cause TEXT NOT NULL, dead_letter INTEGER NOT NULL,
    failed INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE remote_endpoint (
    id BLOB NOT NULL PRIMARY KEY, own_service INTEGER NOT NULL, far_service TEXT NOT NULL, contract TEXT NOT NULL,
    sealed INTEGER NOT NULL, sealed_key BLOB NOT NULL, far_broker TEXT, opened INTEGER NOT NULL,
    far_closed INTEGER NOT NULL, settled INTEGER NOT NULL, refusal_code INTEGER NOT NULL, refusal TEXT,
    fragment_sequence INTEGER NOT NULL, fragment_offset INTEGER NOT NULL, acknowledged_digest INTEGER NOT NULL,
    stored_digest INTEGER, far_error_code INTEGER NOT NULL, far_error TEXT, receipt_is_final INTEGER NOT NULL,
    close_acknowledged INTEGER NOT NULL, forgotten_as TEXT, own_close TEXT, own_close_removal TEXT,
    retry_at INTEGER, blocked_rank INTEGER, wait_reason TEXT, attempts INTEGER NOT NULL, obstacle TEXT, notice_reason TEXT, notice TEXT,
    unanswered TEXT) STRICT, WITHOUT ROWID;
CREATE TABLE close_marker (
    id BLOB NOT NULL PRIMARY KEY, kind TEXT NOT NULL, removal TEXT) STRICT, WITHOUT ROWID;
CREATE TABLE delivery_attempt (
    id BLOB NOT NULL PRIMARY KEY, sequence_number INTEGER NOT NULL, repeated INTEGER NOT NULL,
    unfinished INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE running_node (
    id BLOB NOT NULL PRIMARY KEY, process TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE unclean_stop (
    id BLOB NOT NULL PRIMARY KEY, noticed_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE forced_branch (
    id BLOB NOT NULL PRIMARY KEY, format_id INTEGER NOT NULL, global_id TEXT NOT NULL, qualifier TEXT NOT NULL,
    owner INTEGER NOT NULL, node TEXT, committed INTEGER NOT NULL, forced_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE queue_reader (
    id BLOB NOT NULL PRIMARY KEY, node BLOB NOT NULL, queue INTEGER NOT NULL, read_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE broker_lease (
    id BLOB NOT NULL PRIMARY KEY, holder BLOB NOT NULL, expires_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE mailbox (
    id BLOB NOT NULL PRIMARY KEY, service INTEGER NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,
    durable INTEGER NOT NULL, creator INTEGER, topic TEXT, selector TEXT, excluded TEXT, shared INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE mailbox_holder (
    id BLOB NOT NULL PRIMARY KEY, service INTEGER NOT NULL, node BLOB NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE lapsed_mailbox (
    id BLOB NOT NULL PRIMARY KEY, service INTEGER NOT NULL, name TEXT NOT NULL, topic TEXT,
    lapsed_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE outbox_receipt (
    id BLOB NOT NULL PRIMARY KEY, batch BLOB NOT NULL, posted BLOB NOT NULL) STRICT;
CREATE TABLE deduplication_key (
    id BLOB NOT NULL PRIMARY KEY, expires_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE contested_post (
    id BLOB NOT NULL PRIMARY KEY, key_id BLOB NOT NULL, key_expires_at INTEGER NOT NULL, sent_at INTEGER NOT NULL,
    group_id BLOB NOT NULL, service INTEGER NOT NULL, origin TEXT NOT NULL, priority INTEGER NOT NULL,
    deliver_at INTEGER NOT NULL, expires_at INTEGER NOT NULL, reviewed_for INTEGER NOT NULL, type TEXT NOT NULL,
    validation TEXT NOT NULL, envelope BLOB NOT NULL, body BLOB NOT NULL) STRICT;
CREATE TABLE awaited_reply (
    id BLOB NOT NULL PRIMARY KEY, expires_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE repair_log (
    id BLOB NOT NULL PRIMARY KEY, begun_at INTEGER NOT NULL, operator TEXT NOT NULL, act TEXT NOT NULL,
    changed INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX remote_retry ON remote_endpoint (retry_at) WHERE retry_at IS NOT NULL;
CREATE INDEX remote_blocked ON remote_endpoint (blocked_rank) WHERE blocked_rank IS NOT NULL;
CREATE INDEX key_expiry ON deduplication_key (expires_at);
CREATE INDEX contested_by_age ON contested_post (sent_at, id);
CREATE INDEX reply_expiry ON awaited_reply (expires_at);
