-- The tables that are unchanged since format 1. A change to these files needs a migration for the stores that exist. A
-- statement ends with a semicolon at the end of a line. Null stands for a time that never comes.

CREATE TABLE broker (
    id BLOB NOT NULL, catalog_version INTEGER NOT NULL, catalog TEXT NOT NULL,
    restored INTEGER NOT NULL, moved_to TEXT) STRICT;

-- A dialog's messages are found through its endpoint, so the indexes that find work have one entry for each waiting dialog,
-- whatever its backlog. `oldest` is the id at the head of its queue, or null if that is empty or hidden. Once the head has
-- been hidden or overtaken, `earliest` is the lowest id in the queue, until the queue is empty.
CREATE TABLE endpoint (
    handle BLOB PRIMARY KEY, far_handle BLOB NOT NULL, conversation BLOB NOT NULL,
    initiator INTEGER NOT NULL, service INTEGER NOT NULL, far_service TEXT NOT NULL,
    contract INTEGER NOT NULL, priority INTEGER NOT NULL, expires_at INTEGER,
    group_id BLOB NOT NULL, state TEXT NOT NULL,
    next_send INTEGER NOT NULL, next_delivery INTEGER NOT NULL, next_receive INTEGER NOT NULL,
    timer_at INTEGER, due_at INTEGER, blocked_at INTEGER, reviewed_for INTEGER NOT NULL, far_broker TEXT,
    encryption INTEGER NOT NULL, oldest INTEGER, earliest INTEGER) STRICT, WITHOUT ROWID;
CREATE INDEX endpoint_group ON endpoint (group_id);
CREATE INDEX waiting_by_age ON endpoint (service, priority DESC, oldest, group_id) WHERE oldest IS NOT NULL;
CREATE INDEX waiting_by_group ON endpoint (service, priority DESC, group_id, oldest) WHERE oldest IS NOT NULL;
CREATE INDEX waiting_aside ON endpoint (service, earliest) WHERE earliest IS NOT NULL;
CREATE INDEX endpoint_due ON endpoint (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX endpoint_blocked ON endpoint (blocked_at) WHERE blocked_at IS NOT NULL;
CREATE INDEX endpoint_reviewed ON endpoint (reviewed_for, service);

-- The parts of a large body.
CREATE TABLE chunk (body INTEGER NOT NULL, part INTEGER NOT NULL, bytes BLOB NOT NULL, UNIQUE (body, part)) STRICT;

-- A prepared XA branch, with the writes that its commit will run.
CREATE TABLE branch (
    id INTEGER PRIMARY KEY, format_id INTEGER NOT NULL, global TEXT NOT NULL, qualifier TEXT NOT NULL,
    prepared_at INTEGER NOT NULL, work BLOB NOT NULL) STRICT;

-- How many messages have entered and left each box, kept by triggers.
CREATE TABLE tally (
    service INTEGER NOT NULL, box INTEGER NOT NULL, label TEXT NOT NULL,
    added INTEGER NOT NULL, removed INTEGER NOT NULL, PRIMARY KEY (service, box, label)) STRICT, WITHOUT ROWID;
