-- The first message of each service at each priority, and its oldest parked one, found as the function heads does.
WITH RECURSIVE ready(service, rank, enqueued_at) AS (
    SELECT 0, 0::bigint, NULL::bigint
    UNION ALL
    SELECT next.* FROM ready, LATERAL (
        SELECT m.service, m.rank | ((1::bigint << 56) - 1), m.enqueued_at FROM parley.message m
        WHERE m.service IS NOT NULL AND (m.service, m.rank) > (ready.service, ready.rank)
        ORDER BY m.service, m.rank LIMIT 1) next
), parked(service, enqueued_at) AS (
    SELECT 0, NULL::bigint
    UNION ALL
    SELECT next.* FROM parked, LATERAL (
        SELECT m.owner, m.enqueued_at FROM parley.message m WHERE m.service IS NULL AND m.box = 0 AND m.owner > parked.service
        ORDER BY m.owner, m.enqueued_at LIMIT 1) next
), part(service, box, label, messages, bytes, enqueued_at) AS (
    SELECT service, box, label, added - removed, bytes, NULL::bigint FROM parley.tally
    UNION ALL
    SELECT service, box, label, CASE WHEN added THEN 1 ELSE -1 END, CASE WHEN added THEN bytes ELSE -bytes END, NULL
    FROM parley.tally_entry
    UNION ALL
    SELECT service, 0, NULL, 0, 0, enqueued_at FROM ready
    UNION ALL
    SELECT service, 0, NULL, 0, 0, enqueued_at FROM parked
), total AS (
    SELECT CASE WHEN part.service >= {first mailbox} THEN {mailbox queue id} ELSE p.queue END AS queue,
        sum(messages) FILTER (WHERE box = 0) AS waiting, sum(messages) FILTER (WHERE box = 4) AS delayed,
        sum(bytes) FILTER (WHERE label = 'APPLICATION') AS bytes, min(enqueued_at) AS oldest
    FROM part LEFT JOIN parley.projected_service p ON p.id = part.service WHERE box IN (0, 4) GROUP BY 1
)
SELECT q.schema_name, q.name, q.id AS object_id, q.enabled AS is_receive_enabled, q.enabled AS is_enqueue_enabled,
    q.retention AS is_retention_enabled, coalesce(t.waiting, 0)::bigint AS message_count,
    coalesce(t.delayed, 0)::bigint AS delayed_count, coalesce(t.bytes, 0)::bigint AS message_bytes,
    {time t.oldest} AS oldest_enqueue_time, clock_timestamp() - {time t.oldest} AS oldest_age
FROM (
    SELECT id, schema_name, name, enabled, retention FROM parley.projected_queue
    UNION ALL
    SELECT {mailbox queue id}, '{mailbox schema}', '{mailbox queue}', true, false
) q LEFT JOIN total t ON t.queue = q.id
