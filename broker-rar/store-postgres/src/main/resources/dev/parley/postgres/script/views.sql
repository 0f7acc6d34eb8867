-- The plain messages, to be searched by handle. With both boxes in one condition, the planner would seek only the handle,
-- and so read all the index entries of a dialog that has it.
CREATE VIEW parley.plain_message AS
SELECT handle, group_id, expires_at, deliver_at, reviewed_for, owner, priority, origin FROM parley.message
WHERE box = 0 AND sequence = 0 AND origin IS NOT NULL
UNION ALL
SELECT handle, group_id, expires_at, deliver_at, reviewed_for, owner, priority, origin FROM parley.message
WHERE box = 4 AND sequence = 0 AND origin IS NOT NULL;

-- Everything that has a handle: the endpoints, and the plain messages in the same columns. A plain message has a null
-- state.
CREATE VIEW parley.side AS
SELECT * FROM parley.endpoint
UNION ALL
SELECT handle, NULL, NULL, group_id, coalesce(expires_at, {max bigint}), NULL, NULL, 0::bigint,
    coalesce(deliver_at, {max bigint}), NULL, NULL, reviewed_for::bigint, owner, NULL, priority, NULL, NULL, NULL, origin, NULL
FROM parley.plain_message;

-- The endpoints and plain messages of each group, to be searched by group. A plain message that is alone in its group has
-- the group's id as its handle, and so needs no index. A dialog that SQL has begun counts while its request waits, so that
-- the group keeps its state and its service.
CREATE VIEW parley.member AS
SELECT handle, group_id, service, state FROM parley.endpoint
UNION ALL
SELECT handle, handle, owner, NULL FROM parley.plain_message WHERE group_id = handle
UNION ALL
SELECT handle, group_id, owner, NULL FROM parley.message WHERE origin IS NOT NULL AND group_id <> handle
UNION ALL
SELECT handle, group_id, (SELECT s.id FROM parley.projected_service s WHERE s.name = r.service), NULL
FROM parley.dialog_request r WHERE group_id IS NOT NULL;

-- A side with the state of its far side, its queue and its group, in one snapshot. It uses subqueries, as a join would
-- pass the wide row through more steps. "peer" is the far endpoint's service, with every bit flipped if that side has
-- ended. "requested" is the kind of the last request from SQL that waits for the side.
CREATE VIEW parley.dialog AS
SELECT e.*,
    (SELECT CASE p.state WHEN 'DISCONNECTED_OUTBOUND' THEN ~ p.service ELSE p.service END
        FROM parley.endpoint p WHERE p.handle = e.far_handle) AS peer,
    (SELECT m.kind FROM parley.message m
        WHERE m.handle = e.handle AND m.box = 0 AND m.sequence >= -1 AND m.kind <> 'APPLICATION'
        ORDER BY m.sequence LIMIT 1) AS closing,
    EXISTS (SELECT FROM parley.parked_group g WHERE g.id = e.group_id OFFSET 0) AS parked,
    CASE WHEN e.state IS NOT NULL THEN
        (SELECT r.kind FROM parley.dialog_request r WHERE r.handle = e.handle ORDER BY r.id DESC LIMIT 1) END AS requested,
    (SELECT b.catalog_version FROM parley.broker b WHERE b.one) AS catalog_version,
    (SELECT b.mailbox_version FROM parley.broker b WHERE b.one) AS mailbox_version,
    pg_backend_pid() AS backend
FROM parley.side e;

-- A message as it is read.
CREATE TYPE parley.stored_message AS (
    sequence bigint, kind text, type text, validation text, enqueued_at bigint, rank bigint,
    failures integer, failed_at bigint, failure text, deliveries integer, mark bigint, envelope bytea, body bytea
);
