-- The checks of the functions in sending.sql. They read the catalog's projection, and repeat the engine's numbers and
-- wording. They run with their caller's rights, so on their own they give a role nothing.

CREATE OR REPLACE FUNCTION parley.sql_refuse(number integer, wording text, VARIADIC parts text[] = '{}')
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE SQLSTATE 'PY100' USING MESSAGE = format('Parley error %s: ', number) || format(wording, VARIADIC parts);
END $$;

CREATE OR REPLACE FUNCTION parley.sql_quote(name text) RETURNS text LANGUAGE sql AS $$
    SELECT '[' || replace(name, ']', ']]') || ']'
$$;

CREATE OR REPLACE FUNCTION parley.sql_refuse_name(number integer, noun text, wanted text, projected regclass)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    alike text;
BEGIN
    IF (SELECT projected_version <> catalog_version FROM parley.broker) THEN
        PERFORM parley.sql_refuse(40005, 'The migration of this store is not finished. Start a broker on it once, or run parley-cli migrate.');
    ELSIF wanted IS NULL THEN
        PERFORM parley.sql_refuse(
            CASE noun WHEN 'service' THEN 8421 WHEN 'contract' THEN 8417 ELSE 8402 END, 'The %s is null. Give its name.', noun);
    END IF;
    EXECUTE format('SELECT min(name) FROM %s WHERE lower(name) = lower($1)', projected) INTO alike USING wanted;
    PERFORM parley.sql_refuse(number, 'There is no %s ''%s''. %s', noun, wanted, coalesce(
        'Names are case-sensitive: ''' || alike || ''' differs only in case.',
        'Check the name, or define it in META-INF/parley' || '.sql.'));
END $$;

-- Call it only for a role that lacks the rights of the functions' owner. "shown" is the object as GRANT names it.
CREATE OR REPLACE FUNCTION parley.sql_require(caller name, wanted text, on_object integer, shown text)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    who record;
BEGIN
    SELECT u.id, u.name, u.connects, (
        SELECT r.allows FROM parley.projected_rule r
        WHERE r.permission = wanted AND (r.object = on_object OR r.object IS NULL) AND (r.user_id = u.id OR r.user_id IS NULL)
        ORDER BY r.precedence LIMIT 1) AS allowed
    INTO who FROM parley.projected_user u WHERE lower(u.known_as) = lower(caller::text COLLATE "default");
    IF who.connects AND who.allowed OR who.id = {dbo} THEN
        RETURN;
    ELSIF pg_has_role(caller, (SELECT n.nspowner FROM pg_namespace n JOIN pg_class c ON c.relnamespace = n.oid
            WHERE c.oid = 'parley.broker'::regclass), 'USAGE') THEN
        RETURN;
    ELSIF who.id IS NULL THEN
        PERFORM parley.sql_refuse(229, 'Role ''%s'' acts as the user of that name, and there is none. Run CREATE USER %s WITHOUT LOGIN, and GRANT %s ON %s TO %2$s.',
            caller, parley.sql_quote(caller), wanted, shown);
    ELSIF NOT who.connects THEN
        PERFORM parley.sql_refuse(229, 'User ''%s'' lacks CONNECT, or has been disabled or dropped. Enable or create it, or run GRANT CONNECT TO %s.',
            who.name, parley.sql_quote(who.name));
    END IF;
    PERFORM parley.sql_refuse(229, 'User ''%s'' lacks %s on %s. Run GRANT %2$s ON %3$s TO %4$s, and revoke any DENY of it.',
        who.name, wanted, shown, parley.sql_quote(who.name));
END $$;

-- Requires what the statements on a service's dialogs need.
CREATE OR REPLACE FUNCTION parley.sql_require_receive(caller name, service text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM parley.sql_require(caller, 'RECEIVE', q.id, 'OBJECT::' || q.quoted)
    FROM parley.projected_service s JOIN parley.projected_queue q ON q.id = s.queue WHERE s.name = service;
    IF NOT FOUND THEN
        PERFORM parley.sql_refuse_name(8423, 'service', service, 'parley.projected_service');
    END IF;
END $$;

-- The id of a message type that an application may send.
CREATE OR REPLACE FUNCTION parley.sql_message_type(wanted text) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    found_id integer := (SELECT id FROM parley.projected_message_type WHERE name = wanted);
BEGIN
    IF found_id IS NULL THEN
        PERFORM parley.sql_refuse_name(8428, 'message type', wanted, 'parley.projected_message_type');
    ELSIF found_id IN ({system types}) THEN
        PERFORM parley.sql_refuse(8431, 'Only the broker sends ''%s''. Use end_conversation.', wanted);
    END IF;
    RETURN found_id;
END $$;

-- The bytes that the headers take in an envelope. JsonHeaders reads them by the same rules.
CREATE OR REPLACE FUNCTION parley.sql_header_bytes(headers jsonb) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    header record;
    number numeric;
    bytes bigint := 0;
BEGIN
    IF jsonb_typeof(headers) <> 'object' THEN
        PERFORM parley.sql_refuse(8402, 'The headers are not a JSON object. Give one, such as {"region": "north"}.');
    END IF;
    FOR header IN SELECT key, jsonb_typeof(value) AS kind, value #>> '{}' AS text FROM jsonb_each(headers) LOOP
        IF header.key = '' THEN
            PERFORM parley.sql_refuse(8402, 'A header needs a name; this one is empty.');
        ELSIF header.kind IN ('object', 'array') THEN
            PERFORM parley.sql_refuse(8402, 'Header ''%s'' is an object or an array. Use a string, a number or a boolean.', header.key);
        ELSIF header.kind = 'number' THEN
            number := header.text::numeric;
            IF length(header.text) > 300 OR scale(number) = 0 AND number NOT BETWEEN - {max bigint} - 1 AND {max bigint} THEN
                PERFORM parley.sql_refuse(8402, 'Header ''%s'' is too large a number. Give it as a string.', header.key);
            END IF;
        END IF;
        CONTINUE WHEN header.kind = 'null';
        bytes := bytes + 5 + octet_length(header.key) + CASE
            WHEN header.kind = 'string' THEN 5 + octet_length(header.text)
            WHEN header.kind = 'boolean' THEN 2
            WHEN scale(number) = 0 AND number BETWEEN -2147483648 AND 2147483647 THEN 5
            ELSE 9 END;
    END LOOP;
    RETURN bytes;
END $$;

-- Checks a message against the limits, and returns the size with which it counts in a quota.
CREATE OR REPLACE FUNCTION parley.sql_size(type text, body bytea, headers jsonb, group_key text, most integer)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    envelope bigint := 1 + coalesce(10 + octet_length('{group header}' || group_key), 0);
BEGIN
    IF headers IS NOT NULL THEN
        envelope := envelope + parley.sql_header_bytes(headers);
    END IF;
    IF body IS NULL THEN
        PERFORM parley.sql_refuse(8433, 'The body of a ''%s'' message is null. To send none, give an empty one.', type);
    ELSIF octet_length(body) > most THEN
        PERFORM parley.sql_refuse(8459, 'The body of a ''%s'' message has %s bytes, and the limit is %s. %s',
            type, octet_length(body)::text, most::text, CASE WHEN octet_length(body) > {largest body}
                THEN 'This store cannot read back more than {largest body}. Send it in parts.'
                ELSE 'Send it in parts, or raise parley' || '.maxBodySize.' END);
    ELSIF envelope > {largest envelope} THEN
        PERFORM parley.sql_refuse(8459, 'The headers of a ''%s'' message take %s bytes, and the limit is {largest envelope}. Put large values in the body.',
            type, envelope::text);
    END IF;
    RETURN envelope + octet_length(body);
END $$;

-- The messages and bytes that a queue holds, or with null the transmission queue, with the first requests that wait for it.
-- A serializable caller does not read the requests, as that would make it conflict with every other.
CREATE OR REPLACE FUNCTION parley.sql_backlog(of_queue integer) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    most CONSTANT integer := CASE current_setting('transaction_isolation') WHEN 'serializable' THEN 0 ELSE 10000 END;
    ids integer[];
    names text[];
BEGIN
    SELECT coalesce(array_agg(id), '{}'), coalesce(array_agg(name), '{}') INTO ids, names FROM parley.projected_service
        WHERE CASE WHEN of_queue IS NULL THEN local ELSE queue = of_queue END;
    RETURN (SELECT ARRAY[coalesce(sum(messages), 0), coalesce(sum(bytes), 0)] FROM (
        SELECT messages, bytes FROM (
            SELECT service, box, label, added - removed, bytes FROM parley.tally
            UNION ALL
            SELECT service, box, label, CASE WHEN added THEN 1 ELSE -1 END, CASE WHEN added THEN bytes ELSE -bytes END
            FROM parley.tally_entry) part(service, box, label, messages, bytes)
        WHERE label = 'APPLICATION' AND CASE WHEN of_queue IS NULL THEN box = 1 OR box = 0 AND service = {remote service}
            ELSE box IN (0, 4) AND service = ANY (ids) END
        UNION ALL
        (SELECT 1, octet_length(body) + 1 FROM parley.post_request WHERE of_queue IS NOT NULL AND service = ANY (names) LIMIT most)
        UNION ALL
        SELECT 1, bytes FROM (SELECT far_service, octet_length(body) + 1 AS bytes FROM parley.dialog_request LIMIT most) r
        WHERE bytes IS NOT NULL AND (far_service = ANY (names)) = (of_queue IS NOT NULL)) parts);
END $$;

-- Takes room for a message in the quota of a queue, or with null in that of the transmission queue. The backlog is read
-- once in a transaction. The running total is a local setting, so it follows savepoints.
CREATE OR REPLACE FUNCTION parley.sql_take_room(of_queue integer, size bigint) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    setting CONSTANT text := concat('parley_sql.backlog_', 'parley.broker'::regclass::oid, '_', of_queue);
    more CONSTANT bigint[] := ARRAY[1, size];
    total bigint[] := nullif(current_setting(setting, true), '')::bigint[];
    quota record;
BEGIN
    FOR quota IN
        SELECT l.*, CASE l.option WHEN 'MAX_MESSAGES' THEN 1 ELSE 2 END AS part,
            coalesce('Queue ' || (SELECT quoted FROM parley.projected_queue WHERE id = l.queue), 'The transmission queue') AS subject
        FROM parley.projected_limit l WHERE l.queue = of_queue OR l.queue IS NULL AND of_queue IS NULL ORDER BY l.option DESC
    LOOP
        total := coalesce(total, parley.sql_backlog(of_queue));
        IF total[quota.part] + more[quota.part] > quota.most THEN
            PERFORM parley.sql_refuse(40006, CASE
                    WHEN more[quota.part] > quota.most THEN '%1$s has %2$s, so even when empty it has no room for %3$s. Raise that, or use %4$s.'
                    WHEN of_queue IS NULL THEN '%1$s is full: it has %2$s. There is room again once its messages are delivered (diagnose says why they wait), or after %4$s.'
                    ELSE '%1$s is full: it has %2$s. There is room again once messages are received from it, or after %4$s.'
                END || ' This message was not sent, and the transaction''s earlier ones count.',
                quota.subject, quota.option || ' = ' || quota.most, more[quota.part]::text, quota.lifting);
        END IF;
    END LOOP;
    IF FOUND THEN
        PERFORM set_config(setting, ARRAY[total[1] + 1, total[2] + size]::text, true);
    END IF;
END $$;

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
                WHERE r.handle = wanted AND (e.handle IS NULL OR current_setting('transaction_isolation') <> 'serializable')
                ORDER BY r.id DESC LIMIT 1) r ON true;
    END IF;
    IF side.service IS NULL THEN
        PERFORM parley.sql_refuse(8426, 'There is no dialog %s. It has been ended, or the transaction that began it has not committed. Each side must use its own handle.', wanted::text);
    ELSIF NOT {caller is owner} THEN
        PERFORM parley.sql_require_receive(caller, side.service);
    END IF;
    IF state IN ('CLOSED', 'DISCONNECTED_OUTBOUND') OR act = 'send on' AND state IN ('ERROR', 'DISCONNECTED_INBOUND') THEN
        PERFORM parley.sql_refuse(CASE act WHEN 'end' THEN 8427 ELSE 8429 END, 'Cannot %s dialog %s with ''%s'' in state %s',
            act, wanted::text, side.far_service, CASE state
                WHEN 'DISCONNECTED_INBOUND' THEN 'DI (DISCONNECTED_INBOUND). The far side has ended it. End this side too.'
                WHEN 'ERROR' THEN 'ER (ERROR). It has failed or expired. Receive its Error message, and end it.'
                WHEN 'CLOSED' THEN 'CD (CLOSED). This side has already ended it. Begin a new dialog.'
                ELSE 'DO (DISCONNECTED_OUTBOUND). This side has already ended it. Begin a new dialog.' END);
    END IF;
    RETURN side;
END $$;
