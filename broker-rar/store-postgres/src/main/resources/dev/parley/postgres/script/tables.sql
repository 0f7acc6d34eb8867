-- The tables of a new store, apart from those in tables-2.sql. A change here needs a migration for the stores that exist.
-- There are no foreign keys: they would make a sender wait for a receiver. Times are milliseconds since the epoch, and
-- 9223372036854775807 stands for never.

-- "format" is that of the tables, and "converted_to" that of the rows. They differ between a DBA's migration and the
-- next start.
CREATE TABLE parley.broker (
    one boolean PRIMARY KEY CHECK (one),
    id uuid NOT NULL,
    format integer NOT NULL,
    catalog_version bigint NOT NULL,
    catalog text NOT NULL,
    converted_to integer NOT NULL,
    mailbox_version bigint NOT NULL DEFAULT 0
);

INSERT INTO parley.broker VALUES (true, gen_random_uuid(), {format}, 0, '', {format});

-- The nodes that use the broker. For a node that prepares transactions, "name" is its transaction manager's node id. On
-- a shared datasource that id is in "shared_name", and several nodes may have it while they commit in one phase.
CREATE TABLE parley.node (
    number integer GENERATED ALWAYS AS IDENTITY (MAXVALUE 999999 CYCLE) PRIMARY KEY,
    name text UNIQUE,
    shared_name text,
    installation text,
    incarnation uuid NOT NULL,
    format integer NOT NULL,
    seen_at timestamptz
) WITH (fillfactor = 20);

-- A group's lock is the lock on its row, which is never updated. A group that senders share has an advisory lock and no
-- row, as they would wait for each other to insert it.
CREATE TABLE parley.conversation_group (
    id uuid PRIMARY KEY
) WITH ({autovacuum});

-- Once added, a row is written only by the holder of its group. No counter is indexed, so updates stay on their page.
CREATE TABLE parley.endpoint (
    handle uuid PRIMARY KEY,
    far_handle uuid NOT NULL,
    conversation uuid NOT NULL,
    group_id uuid NOT NULL,
    expires_at bigint NOT NULL,
    next_send bigint NOT NULL,
    next_delivery bigint NOT NULL,
    next_receive bigint NOT NULL,
    timer_at bigint NOT NULL,
    due_at bigint NOT NULL,
    blocked_at bigint NOT NULL,
    reviewed_for bigint NOT NULL,
    service integer NOT NULL,
    contract integer NOT NULL,
    priority integer NOT NULL,
    initiator boolean NOT NULL,
    encryption boolean NOT NULL,
    state text NOT NULL,
    far_service text NOT NULL,
    far_broker text
) WITH (fillfactor = 70, {autovacuum});

CREATE INDEX endpoint_group ON parley.endpoint (group_id);
CREATE INDEX endpoint_due ON parley.endpoint (due_at, handle) WHERE due_at < 9223372036854775807;
CREATE INDEX endpoint_blocked ON parley.endpoint (blocked_at, handle) WHERE blocked_at < 9223372036854775807;

-- This index also finds the dialogs of a service, which saves each commit another. Its condition is always true, and
-- only hides it from queries that do not repeat that. If the table was empty at planning, the planner could otherwise
-- scan the whole index to find one handle.
CREATE INDEX endpoint_reviewed ON parley.endpoint (reviewed_for, service, handle) WHERE reviewed_for >= 0;

CREATE SEQUENCE parley.arrival;

-- Box 0 is the endpoint's queue, box 1 its transmission queue, and boxes 2 and 3 hold what RETENTION keeps. Box 4 holds
-- a plain message until its delivery time. A plain message has no endpoint. It has the sequence number 0, and uses the
-- columns from "reviewed_for" on, which are otherwise null. Its times are null for never, which takes no space.
-- "owner" is the endpoint's service. "service" is the same, but null if claims must not find the message: outside
-- box 0, and in a hidden group. Order rests on (handle, sequence).
-- The other columns only help to find work, and a race with MOVE or END can leave group_id stale or the endpoint
-- deleted. A rank has 10 - priority in the top byte and the arrival number below it.
CREATE TABLE parley.message (
    handle uuid NOT NULL,
    group_id uuid NOT NULL,
    sequence bigint NOT NULL,
    rank bigint NOT NULL,
    enqueued_at bigint NOT NULL,
    failed_at bigint NOT NULL DEFAULT 0,
    box integer NOT NULL,
    service integer,
    owner integer NOT NULL,
    priority integer NOT NULL,
    contract integer NOT NULL,
    failures integer NOT NULL DEFAULT 0,
    kind text NOT NULL,
    type text NOT NULL,
    validation text NOT NULL,
    failure text,
    envelope bytea NOT NULL,
    body bytea NOT NULL,
    deliveries integer NOT NULL DEFAULT 0,
    reviewed_for integer,
    origin text,
    deliver_at bigint,
    expires_at bigint,
    due_at bigint,
    PRIMARY KEY (handle, box, sequence)
) WITH ({autovacuum}, toast.autovacuum_vacuum_scale_factor = 0.01, toast.vacuum_truncate = false);

-- Bodies are not compressed: for a large one, that would cost more than the rest of its commit.
ALTER TABLE parley.message ALTER COLUMN body SET STORAGE EXTERNAL;

CREATE INDEX message_by_rank ON parley.message (service, rank) WHERE service IS NOT NULL;
CREATE INDEX message_by_group ON parley.message (service, priority, group_id, handle) WHERE service IS NOT NULL;
CREATE INDEX message_in_shared_group ON parley.message (group_id, rank) WHERE service IS NOT NULL AND group_id {shared groups};
CREATE INDEX message_aside ON parley.message (box, owner, enqueued_at, handle) WHERE service IS NULL;
CREATE INDEX message_closing ON parley.message (handle, sequence) WHERE box = 0 AND sequence >= -1 AND kind <> 'APPLICATION';

-- How many messages have entered and left each box, by service and kind. With box -1, how many endpoints have entered
-- and left each state. With box -2, how many messages were set aside or destroyed. All mailboxes count as one service.
CREATE TABLE parley.tally (
    service integer NOT NULL,
    box integer NOT NULL,
    label text NOT NULL,
    added bigint NOT NULL,
    removed bigint NOT NULL,
    PRIMARY KEY (service, box, label)
) WITH (fillfactor = 20);

-- What has not been folded into the tallies yet. A commit only appends here, so it waits for nobody, and what it
-- counts is committed, prepared or rolled back with the rest of its work.
CREATE TABLE parley.tally_entry (
    service integer NOT NULL,
    box integer NOT NULL,
    label text NOT NULL,
    added boolean NOT NULL
) WITH ({autovacuum});

-- The table has no key, so without this a publication FOR ALL TABLES would forbid deleting from it.
ALTER TABLE parley.tally_entry REPLICA IDENTITY FULL;

-- Where these tables were when the broker last checked. In a restored dump or a copied database, the row no longer
-- matches.
CREATE TABLE parley.home (
    one boolean PRIMARY KEY CHECK (one),
    table_id oid NOT NULL,
    written_by text NOT NULL,
    cluster bigint,
    database_id oid
);
