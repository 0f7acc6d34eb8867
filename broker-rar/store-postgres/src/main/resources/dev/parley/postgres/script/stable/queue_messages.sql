SELECT q.schema_name AS queue_schema, q.name AS queue_name,
    CASE m.box WHEN 0 THEN 1 + {is parked}::integer WHEN 2 THEN 0 WHEN 3 THEN 3 ELSE 2 END AS status,
    CASE m.box WHEN 0 THEN CASE WHEN {is parked} THEN 'PARKED' ELSE 'READY' END
        WHEN 2 THEN 'RETAINED_RECEIVED' WHEN 3 THEN 'RETAINED_SENT' ELSE 'DELAYED' END AS status_desc,
    m.priority, m.rank & ((1::bigint << 56) - 1) AS queuing_order, coalesce(e.group_id, m.group_id) AS conversation_group_id,
    m.handle AS conversation_handle, m.sequence AS message_sequence_number, q.service_name,
    CASE WHEN q.id < {first mailbox} THEN q.id END AS service_id, c.name AS service_contract_name,
    c.id AS service_contract_id, m.type AS message_type_name, t.id AS message_type_id,
    CASE m.validation WHEN 'NONE' THEN 'N' WHEN 'EMPTY' THEN 'E' ELSE 'X' END AS validation,
    {body and text}, {time m.enqueued_at} AS message_enqueue_time, {time m.deliver_at} AS delivery_time, m.failures
FROM (
    SELECT p.id, p.name AS service_name, q.schema_name, q.name
    FROM parley.projected_service p JOIN parley.projected_queue q ON q.id = p.queue
    UNION ALL
    SELECT service, name, '{mailbox schema}', '{mailbox queue}' FROM parley.mailbox
) q
JOIN (
    -- Each message once, in the branch that suits its index.
    SELECT service IS NOT NULL AS shown, service AS owner, box, handle, sequence, group_id, priority, rank, contract,
        type, validation, envelope, body, enqueued_at, deliver_at, failures, origin
    FROM parley.message
    UNION ALL
    SELECT service IS NULL AND box IN (0, 2, 3, 4), owner, box, handle, sequence, group_id, priority, rank, contract,
        type, validation, envelope, body, enqueued_at, deliver_at, failures, origin
    FROM parley.message
-- This is an equality. Written as one, it would have the planner read the whole table for any queue, once a single queue
-- has most of the messages. The range makes it use the indexes, and the difference makes it expect few rows.
) m ON m.owner BETWEEN q.id AND q.id AND m.owner - q.id = 0
LEFT JOIN parley.endpoint e ON e.handle = m.handle
LEFT JOIN parley.projected_contract c ON c.id = m.contract
LEFT JOIN parley.projected_message_type t ON t.name = m.type
-- A race with END can leave a message whose endpoint has been deleted.
WHERE m.shown AND coalesce(e.far_service, m.origin) IS NOT NULL
