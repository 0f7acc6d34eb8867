-- Finds a side of a dialog that the caller may use, as a request with only the side's columns filled in. "act" is what
-- the caller wants to do with it: 'send on' or 'end'.
CREATE OR REPLACE FUNCTION parley.sql_side(caller name, wanted uuid, act text) RETURNS parley.dialog_request
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    side parley.dialog_request;
    state text;
BEGIN
    -- A serializable caller must not search the requests, as that would make it conflict with every other. So it finds
    -- its last request by position, and looks at no others if the dialog is stored.
    SELECT r.handle, r.conversation, r.initiator, r.service, r.far_service, r.contract, CASE r.kind WHEN 'END' THEN 'CLOSED' END
    INTO side.handle, side.conversation, side.initiator, side.service, side.far_service, side.contract, state
    FROM parley.dialog_request r WHERE r.ctid = nullif(current_setting('parley_sql.last_request', true), '')::tid;
    IF wanted IS NULL THEN
        PERFORM parley.sql_refuse(8418, 'The conversation handle is null. Give the one that begin_dialog returned.');
    ELSIF side.handle IS DISTINCT FROM wanted THEN
        -- One statement, so that it sees a dialog either before or after the engine has begun it.
        SELECT wanted, coalesce(e.conversation, r.conversation), coalesce(e.initiator, r.initiator), coalesce(s.name, r.service),
            coalesce(e.far_service, r.far_service), coalesce(c.name, r.contract, 'a contract that has been dropped'),
            CASE WHEN r.kind = 'END' THEN 'CLOSED'
                WHEN e.state IN ('DISCONNECTED_OUTBOUND', 'ERROR') THEN e.state
                WHEN closing.kind = 'ERROR' OR e.contract IS DISTINCT FROM c.id THEN 'ERROR'
                WHEN closing.kind = 'END_DIALOG' THEN 'DISCONNECTED_INBOUND'
                ELSE e.state END
        INTO side.handle, side.conversation, side.initiator, side.service, side.far_service, side.contract, state
        FROM (SELECT) one
            LEFT JOIN parley.endpoint e ON e.handle = wanted AND e.state <> 'CLOSED'
            LEFT JOIN parley.projected_service s ON s.id = e.service
            LEFT JOIN parley.projected_contract c ON c.id = e.contract
            LEFT JOIN LATERAL (SELECT m.kind FROM parley.message m
                WHERE m.handle = e.handle AND m.box = 0 AND m.sequence >= -1 AND m.kind <> 'APPLICATION'
                ORDER BY m.sequence LIMIT 1) closing ON true
            LEFT JOIN LATERAL (SELECT * FROM parley.dialog_request r
                WHERE r.handle = wanted AND (e.handle IS NULL OR NOT {serializable})
                ORDER BY r.id DESC LIMIT 1) r ON true;
    END IF;
    IF side.service IS NULL THEN
        PERFORM parley.sql_refuse(8426, format('There is no dialog %s. It has been ended, or the transaction that began it has not committed. Each side must use its own handle.', wanted::text));
    ELSIF NOT {caller is owner} THEN
        PERFORM parley.sql_require_receive(caller, side.service);
    END IF;
    IF state IN ('CLOSED', 'DISCONNECTED_OUTBOUND') OR act = 'send on' AND state IN ('ERROR', 'DISCONNECTED_INBOUND') THEN
        PERFORM parley.sql_refuse(CASE act WHEN 'end' THEN 8427 ELSE 8429 END, format('Cannot %s dialog %s with ''%s'' in state %s',
            act, wanted::text, side.far_service, CASE state
                WHEN 'DISCONNECTED_INBOUND' THEN 'DI (DISCONNECTED_INBOUND). The far side has ended it. End this side too.'
                WHEN 'ERROR' THEN 'ER (ERROR). It has failed or expired. Receive its Error message, and end it.'
                WHEN 'CLOSED' THEN 'CD (CLOSED). This side has already ended it. Begin a new dialog.'
                ELSE 'DO (DISCONNECTED_OUTBOUND). This side has already ended it. Begin a new dialog.' END));
    END IF;
    RETURN side;
END $$;
