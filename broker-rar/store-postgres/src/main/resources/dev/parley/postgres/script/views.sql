-- An endpoint with what surrounds it, in one snapshot. Subqueries, as a join would pass the wide row through more steps.
-- Peer is the far endpoint's service, with every bit flipped if that side has ended.
CREATE VIEW parley.dialog AS
SELECT e.*,
    (SELECT CASE p.state WHEN 'DISCONNECTED_OUTBOUND' THEN ~ p.service ELSE p.service END
        FROM parley.endpoint p WHERE p.handle = e.far_handle) AS peer,
    (SELECT m.kind FROM parley.message m
        WHERE m.handle = e.handle AND m.box = 0 AND m.sequence >= -1 AND m.kind <> 'APPLICATION'
        ORDER BY m.sequence LIMIT 1) AS closing,
    EXISTS (SELECT FROM parley.note n WHERE n.id = e.group_id AND n.kind = 'PARKED' OFFSET 0) AS parked,
    (SELECT b.catalog_version FROM parley.broker b WHERE b.one) AS catalog_version,
    pg_backend_pid() AS backend
FROM parley.endpoint e;

-- A message as it is read.
CREATE TYPE parley.letter AS (
    sequence bigint, kind text, type text, validation text, enqueued_at bigint, rank bigint,
    failures integer, failed_at bigint, failure text, deliveries integer, mark bigint, envelope bytea, body bytea
);
