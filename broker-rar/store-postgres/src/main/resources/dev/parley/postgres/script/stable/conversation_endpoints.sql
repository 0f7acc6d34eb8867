SELECT s.handle AS conversation_handle, s.conversation AS conversation_id, s.initiator AS is_initiator,
    s.group_id AS conversation_group_id,
    CASE s.state_desc WHEN 'STARTED_OUTBOUND' THEN 'SO' WHEN 'STARTED_INBOUND' THEN 'SI' WHEN 'CONVERSING' THEN 'CO'
        WHEN 'DISCONNECTED_INBOUND' THEN 'DI' WHEN 'DISCONNECTED_OUTBOUND' THEN 'DO' WHEN 'ERROR' THEN 'ER'
        WHEN 'CLOSED' THEN 'CD' END AS state,
    s.state_desc, s.service_name,
    (SELECT p.id FROM parley.projected_service p WHERE p.name = s.service_name) AS service_id,
    s.contract_name AS service_contract_name,
    (SELECT c.id FROM parley.projected_contract c WHERE c.name = s.contract_name) AS service_contract_id,
    s.far_service, s.far_broker AS far_broker_instance, s.priority, s.lifetime, {time s.timer_at} AS dialog_timer,
    s.next_send AS send_sequence, s.next_receive AS receive_sequence
FROM (
    -- The stored sides. As in HeldDialog, a side's state takes in the EndDialog or Error that waits for it.
    SELECT service <> {remote service} AS shown, false AS outlasts, handle, conversation, initiator, group_id,
        (SELECT CASE
                WHEN e.state IN ('DISCONNECTED_OUTBOUND', 'CLOSED') THEN
                    CASE WHEN closing IS NULL AND e.next_delivery < e.next_send THEN 'DISCONNECTED_OUTBOUND' ELSE 'CLOSED' END
                WHEN closing IS NULL OR e.state = 'ERROR' THEN e.state
                WHEN closing = 'ERROR' THEN 'ERROR'
                ELSE 'DISCONNECTED_INBOUND' END
            FROM (SELECT (SELECT m.kind FROM parley.message m
                WHERE m.handle = e.handle AND m.box = 0 AND m.sequence >= -1 AND m.kind <> 'APPLICATION'
                ORDER BY m.sequence LIMIT 1) OFFSET 0) waiting(closing)) AS state_desc,
        (SELECT p.name FROM parley.projected_service p WHERE p.id = e.service) AS service_name,
        (SELECT c.name FROM parley.projected_contract c WHERE c.id = e.contract) AS contract_name, far_service,
        coalesce((SELECT r.far_broker FROM parley.remote_endpoint r WHERE r.id = e.far_handle), far_broker) AS far_broker,
        priority, {time expires_at} AS lifetime, timer_at, next_send, next_receive
    FROM parley.endpoint e
    UNION ALL
    -- What a remote endpoint tells of a side that has been deleted, as in RemoteDialog.
    SELECT service = {remote service} AND far_handle > {min uuid}, true, far_handle, conversation, NOT initiator, handle,
        (SELECT CASE WHEN r.settled OR r.far_closed THEN 'CLOSED' ELSE 'DISCONNECTED_OUTBOUND' END {its remote row}),
        far_service, (SELECT r.contract {its remote row}), (SELECT r.far_service {its remote row}),
        (SELECT r.far_broker {its remote row}), priority, {time expires_at}, timer_at, next_receive, next_send
    FROM parley.endpoint e
    UNION ALL
    -- A plain message that is alone in its group has the group's id as its handle, by which it is found.
    SELECT box IN (0, 4) AND sequence = 0 AND origin IS NOT NULL AND group_id = handle, false, handle, handle, false, handle,
        {rest of a plain side}
    UNION ALL
    SELECT box IN (0, 4) AND sequence = 0 AND origin IS NOT NULL AND group_id <> handle, false, handle, handle, false, group_id,
        {rest of a plain side}
    UNION ALL
    -- The dialogs that SQL has begun, and that no broker has stored yet.
    SELECT kind = 'BEGIN', false, handle, conversation, initiator, group_id, 'STARTED_OUTBOUND', service, contract,
        far_service, NULL, NULL::integer, expires_at, NULL::bigint, 0::bigint, 0::bigint
    FROM parley.dialog_request
) s
WHERE s.shown AND NOT (s.outlasts AND EXISTS (SELECT FROM parley.endpoint own WHERE own.handle = s.handle OFFSET 0))
