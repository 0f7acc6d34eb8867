-- A lock and the read that depends on it are always two statements, so that the read has a snapshot taken after the
-- last holder's commit. A lock that turns out useless is freed by raising PY001 out of its block.
-- A test for a group beside a handle is written IS NOT DISTINCT FROM, which keeps the planner on the primary key.

-- Refuses settings that cannot keep the guarantees, and has this transaction's commit wait for a synchronous standby.
-- Each function that locks or writes tests the settings for itself, and calls this only if they are not the usual ones.
CREATE FUNCTION parley.enforce_settings() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('synchronous_commit') = 'off' OR current_setting('transaction_isolation') <> 'read committed' THEN
        PERFORM parley.refuse_settings();
    ELSIF current_setting('synchronous_commit') = 'local' THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
END $$;

CREATE FUNCTION parley.refuse_settings() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        RAISE SQLSTATE 'PY002' USING MESSAGE =
            'synchronous_commit is off, so a crash could lose committed messages. Set it to on for the user that Parley runs as.';
    END IF;
    RAISE SQLSTATE 'PY002' USING MESSAGE = format(
        'The isolation level is %s, under which a transaction does not see what the last holder of a conversation group committed. Use READ COMMITTED.',
        upper(current_setting('transaction_isolation')));
END $$;

CREATE FUNCTION parley.try_lock(wanted uuid) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF wanted {shared groups} THEN
        RETURN pg_try_advisory_xact_lock(hashtextextended('parley.group ' || wanted, 0));
    END IF;
    PERFORM FROM parley.conversation_group WHERE id = wanted FOR NO KEY UPDATE SKIP LOCKED;
    RETURN FOUND;
END $$;

-- Whether the group could be locked just now. It is left unlocked.
CREATE FUNCTION parley.is_free(wanted uuid) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    free boolean;
BEGIN
    free := parley.try_lock(wanted);
    RAISE SQLSTATE 'PY001';
EXCEPTION WHEN SQLSTATE 'PY001' THEN
    RETURN free;
END $$;

-- Locks any free group, for when the best messages all belong to locked ones. It seeks from group to group, so a locked
-- one costs a single probe. It starts at a random group and wraps around, so it respects priority but not age.
-- After many locked groups it tries the newest messages, as the locked ones are mostly the oldest.
CREATE FUNCTION parley.lock_any_group(
    services integer[], contracts integer[], skipped uuid[], tried uuid[], above_priority integer,
    OUT found_handle uuid, OUT found_group uuid) LANGUAGE plpgsql AS $$
DECLARE
    level integer := 11;
    start uuid;
    at_service integer;
    at_group uuid;
    at_handle uuid;
    usable boolean;
    wrapped boolean;
    locked_groups integer := 0;
BEGIN
    LOOP
        SELECT max(top.priority) INTO level FROM unnest(services) s, LATERAL (
            SELECT priority FROM parley.message WHERE service = s AND priority < level AND priority > above_priority
            ORDER BY priority DESC, group_id DESC LIMIT 1) top;
        EXIT WHEN level IS NULL;
        FOREACH at_service IN ARRAY services LOOP
            start := parley.random_group(at_service, level);
            CONTINUE WHEN start IS NULL;
            at_group := start;
            at_handle := {min uuid};
            wrapped := false;
            LOOP
                SELECT m.group_id, m.handle, m.handle <> ALL (tried) AND EXISTS (
                        SELECT FROM parley.side e
                        WHERE e.handle = m.handle AND e.group_id IS NOT DISTINCT FROM m.group_id AND e.state IS DISTINCT FROM 'DISCONNECTED_OUTBOUND' OFFSET 0)
                    INTO at_group, at_handle, usable
                    FROM parley.message m
                    WHERE m.service = at_service AND m.priority = level AND (m.group_id, m.handle) > (at_group, at_handle)
                        AND (contracts = '{}' OR m.contract = ANY (contracts))
                    ORDER BY m.group_id, m.handle LIMIT 1;
                EXIT WHEN wrapped AND (at_group IS NULL OR at_group >= start);
                IF at_group IS NULL THEN
                    wrapped := true;
                    at_group := {min uuid};
                    at_handle := {min uuid};
                ELSIF usable THEN
                    IF (CASE WHEN at_group <> ALL (skipped) THEN parley.try_lock(at_group) END) THEN
                        found_handle := at_handle;
                        found_group := at_group;
                        RETURN;
                    END IF;
                    locked_groups := locked_groups + 1;
                    IF locked_groups = 32 THEN
                        SELECT e.handle, e.group_id INTO found_handle, found_group
                        FROM (SELECT handle, contract FROM parley.message
                                WHERE service = at_service
                                    AND rank BETWEEN (10 - level)::bigint << 56 AND ((11 - level)::bigint << 56) - 1
                                ORDER BY rank DESC LIMIT 16) newest,
                            LATERAL (SELECT handle, group_id FROM parley.side
                                WHERE handle = newest.handle AND state IS DISTINCT FROM 'DISCONNECTED_OUTBOUND'
                                    AND group_id <> ALL (skipped) AND handle <> ALL (tried)
                                    AND (contracts = '{}' OR newest.contract = ANY (contracts)) LIMIT 1) e,
                            LATERAL (SELECT WHERE parley.try_lock(e.group_id) OFFSET 0) locked
                        LIMIT 1;
                        IF FOUND THEN
                            RETURN;
                        END IF;
                    END IF;
                    at_handle := {max uuid};
                END IF;
            END LOOP;
        END LOOP;
    END LOOP;
END $$;

-- Draws a random group id between the first and the last group that have messages. Group ids grow with time, so a start
-- drawn from all possible ids would nearly always wrap around to the same group.
CREATE FUNCTION parley.random_group(of_service integer, level integer) RETURNS uuid LANGUAGE plpgsql AS $$
DECLARE
    low bigint;
    high bigint;
BEGIN
    SELECT
        (SELECT ('x' || left(replace(group_id::text, '-', ''), 15))::bit(60)::bigint FROM parley.message
            WHERE service = of_service AND priority = level ORDER BY group_id LIMIT 1),
        (SELECT ('x' || left(replace(group_id::text, '-', ''), 15))::bit(60)::bigint FROM parley.message
            WHERE service = of_service AND priority = level ORDER BY group_id DESC LIMIT 1)
        INTO low, high;
    RETURN rpad(lpad(to_hex(low + floor(random() * (high - low))::bigint), 15, '0'), 32, '0')::uuid;
END $$;

-- Locks the free group with the best message. "floors" has each service's claim hint: a rank below which the messages
-- of that priority have probably been consumed. That saves reading their dead index entries. lock_any_group ignores it.
CREATE FUNCTION parley.lock_best_group(
    services integer[], floors bigint[], contracts integer[], skipped uuid[], tried uuid[], before bigint, front_only boolean,
    OUT found_handle uuid, OUT found_group uuid) LANGUAGE plpgsql AS $$
BEGIN
    SELECT e.handle, e.group_id INTO found_handle, found_group
    FROM (
        SELECT m.handle FROM unnest(services, floors) s(service, floor), LATERAL (
            (SELECT handle, rank, contract FROM parley.message
                WHERE service = s.service AND rank < least(before, s.floor >> 56 << 56)
                    AND (front_only OR contracts = '{}' OR contract = ANY (contracts))
                ORDER BY rank LIMIT 16)
            UNION ALL
            (SELECT handle, rank, contract FROM parley.message
                WHERE service = s.service AND rank >= s.floor AND rank < before
                    AND (front_only OR contracts = '{}' OR contract = ANY (contracts))
                ORDER BY rank LIMIT 16)) m
        WHERE contracts = '{}' OR m.contract = ANY (contracts)
        ORDER BY m.rank LIMIT 16) best,
        LATERAL (SELECT handle, group_id FROM parley.side
            WHERE handle = best.handle AND state IS DISTINCT FROM 'DISCONNECTED_OUTBOUND'
                AND group_id <> ALL (skipped) AND handle <> ALL (tried) LIMIT 1) e,
        LATERAL (SELECT WHERE parley.try_lock(e.group_id) OFFSET 0) locked
    LIMIT 1;
    IF NOT FOUND AND NOT front_only THEN
        SELECT * INTO found_handle, found_group
            FROM parley.lock_any_group(services, contracts, skipped, tried, 10 - (before >> 56)::integer);
    END IF;
END $$;

-- Takes one of the reader slots ("places") of a queue with MAX_QUEUE_READERS. Each is an advisory lock. A prepared
-- transaction keeps its locks, so each one that is in doubt adds a spare slot. Readers in spare slots share lock 0.
-- While any does, a free slot proves nothing, and the readers are counted.
CREATE FUNCTION parley.take_place(queue integer, readers integer) RETURNS boolean {function} AS $$
DECLARE
    of_queue integer := hashtext('parley.reader ' || queue);
    in_doubt xid[];
    usual boolean;
BEGIN
    PERFORM FROM generate_series(1, readers) place WHERE pg_try_advisory_xact_lock(of_queue, place) LIMIT 1;
    usual := FOUND;
    IF usual THEN
        BEGIN
            IF pg_try_advisory_xact_lock(of_queue, 0) THEN
                RAISE SQLSTATE 'PY001';
            END IF;
        EXCEPTION WHEN SQLSTATE 'PY001' THEN
            RETURN true;
        END;
    END IF;
    in_doubt := ARRAY(SELECT transaction FROM pg_prepared_xact() WHERE prepared < clock_timestamp() - interval '1 s');
    IF NOT usual THEN
        PERFORM FROM generate_series(readers + 1, readers + cardinality(in_doubt)) place
            WHERE pg_try_advisory_xact_lock(of_queue, place) LIMIT 1;
        IF NOT FOUND OR NOT pg_try_advisory_xact_lock_shared(of_queue, 0) THEN
            RETURN false;
        END IF;
    END IF;
    RETURN (
        WITH l AS MATERIALIZED (SELECT * FROM pg_locks)
        SELECT count(DISTINCT virtualtransaction) <= readers FROM l
        WHERE locktype = 'advisory' AND objsubid = 2 AND classid = of_queue::oid AND objid <> 0
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
            AND virtualtransaction NOT IN (SELECT virtualtransaction FROM l WHERE granted AND transactionid = ANY (in_doubt)));
END $$;

-- Locks the best free group, and returns the first messages of its best dialog. Only the first row has the dialog. If
-- the quick search fails, lock_best_group repeats it: messages may have come since, and lock_any_group ignores age.
CREATE FUNCTION parley.claim(
    services integer[], floors bigint[], contracts integer[], skipped uuid[], before bigint,
    most integer, most_bytes bigint, loaded_bytes bigint, reader_queue integer, reader_limit integer, delivers boolean,
    front_only boolean, frees_repeats boolean = false)
RETURNS TABLE (
    dialog parley.dialog, stored parley.stored_message, body_size integer, others_wait boolean, marked boolean, freed boolean)
{function} AS $$
DECLARE
    tried uuid[] := '{}';
    found_handle uuid;
    found_group uuid;
    bytes bigint;
    to_mark bigint;
BEGIN
    {check settings}
    IF reader_limit IS NOT NULL THEN
        IF NOT parley.take_place(reader_queue, reader_limit) THEN
            RETURN;
        END IF;
    END IF;
    LOOP
        BEGIN
            IF cardinality(services) = 1 AND tried = '{}' THEN
                -- Starting a plan costs more than running it, so the usual case has a simple one.
                SELECT e.handle, e.group_id INTO found_handle, found_group
                FROM (
                    (SELECT handle, contract, origin, group_id FROM parley.message
                        WHERE service = services[1] AND rank < least(before, floors[1] >> 56 << 56) ORDER BY rank)
                    UNION ALL
                    (SELECT handle, contract, origin, group_id FROM parley.message
                        WHERE service = services[1] AND rank >= floors[1] AND rank < before ORDER BY rank)
                    LIMIT 16) best,
                    LATERAL (SELECT best.handle, CASE WHEN best.origin IS NOT NULL THEN best.group_id
                        ELSE (SELECT group_id FROM parley.endpoint WHERE handle = best.handle) END AS group_id OFFSET 0) e
                WHERE CASE WHEN e.group_id <> ALL (skipped) AND (contracts = '{}' OR best.contract = ANY (contracts))
                    THEN parley.try_lock(e.group_id) END
                LIMIT 1;
            END IF;
            IF found_handle IS NULL THEN
                -- An empty queue skips the expensive plans.
                PERFORM FROM parley.message WHERE service = ANY (services) ORDER BY service DESC, rank DESC LIMIT 1;
                EXIT WHEN NOT FOUND;
                SELECT * INTO found_handle, found_group
                    FROM parley.lock_best_group(services, floors, contracts, skipped, tried, before, front_only);
                EXIT WHEN found_handle IS NULL;
            END IF;
            IF found_group {shared groups} THEN
                found_handle := coalesce((SELECT handle FROM parley.message
                    WHERE group_id = found_group AND service IS NOT NULL AND group_id {shared groups} AND handle <> ALL (tried)
                        AND (contracts = '{}' OR contract = ANY (contracts))
                    ORDER BY rank LIMIT 1), found_handle);
            END IF;
            SELECT * INTO dialog FROM parley.dialog WHERE handle = found_handle;
            IF dialog.group_id = found_group AND dialog.state IS DISTINCT FROM 'DISCONNECTED_OUTBOUND' THEN
                -- A claim of one message reads no other dialog, so it reports true without checking.
                others_wait := most = 1;
                IF most > 1 THEN
                    others_wait := EXISTS (SELECT FROM parley.member WHERE group_id = found_group AND handle <> found_handle);
                END IF;
                FOR stored IN SELECT * FROM parley.span_messages(found_handle, 0, -3, dialog.next_receive, {max bigint}) LIMIT most LOOP
                    {keep to budget}
                    IF marked IS NULL THEN
                        freed := frees_repeats AND (stored.failures > 0 OR stored.mark <> 0);
                        EXIT WHEN freed;
                        -- A message whose body stays behind may have to wait for memory, and is then not delivered.
                        marked := delivers AND bytes <= loaded_bytes AND stored.failures = 0 AND stored.mark = 0;
                        to_mark := stored.sequence;
                    END IF;
                    RETURN NEXT;
                    dialog := NULL;
                END LOOP;
                EXIT WHEN FOUND AND NOT freed;
            END IF;
            RAISE SQLSTATE 'PY001';
        EXCEPTION WHEN SQLSTATE 'PY001' THEN
            IF freed THEN
                stored.body := '';
                body_size := 0;
                RETURN NEXT;
                RETURN;
            END IF;
            tried := tried || found_handle;
            found_handle := NULL;
        END;
    END LOOP;
    -- Marks as mark_delivered does. It is outside the block, as a subtransaction's lock would make the later DELETE
    -- need a MultiXact.
    IF marked THEN
        PERFORM FROM parley.message WHERE handle = found_handle AND box = 0 AND sequence = to_mark FOR KEY SHARE;
    END IF;
END $$;

-- Returns the dialog if its group could be locked, and otherwise that group's id. No row if there is no such dialog.
-- With "unless_requested", it locks nothing if requests from SQL wait for the dialog. Those are looked for first, so that
-- a dialog which is begun meanwhile is not missed.
-- With "offered", it locks nothing if that message has a mark other than "known_mark". It returns the mark if the group is free.
CREATE FUNCTION parley.try_lock_dialog(wanted uuid, unless_requested boolean, offered bigint = NULL, known_mark bigint = 0)
RETURNS TABLE (dialog parley.dialog, busy_group uuid, requested_group uuid, is_new boolean, free_mark bigint) {function} AS $$
DECLARE
    found_group uuid;
    locked boolean;
    mark bigint;
BEGIN
    {check settings}
    IF unless_requested THEN
        SELECT coalesce(r.group_id, (SELECT e.group_id FROM parley.endpoint e WHERE e.handle = wanted)), r.kind = 'BEGIN'
            INTO requested_group, is_new FROM parley.dialog_request r WHERE r.handle = wanted ORDER BY r.id LIMIT 1;
        IF requested_group IS NOT NULL THEN
            RETURN NEXT;
            RETURN;
        END IF;
    END IF;
    LOOP
        SELECT group_id INTO found_group FROM parley.side WHERE handle = wanted;
        EXIT WHEN NOT FOUND;
        IF offered IS NOT NULL THEN
            SELECT parley.delivery_mark(xmin, xmax) INTO mark FROM parley.message
                WHERE handle = wanted AND box = 0 AND sequence = offered;
            IF mark NOT IN (0, known_mark) THEN
                busy_group := found_group;
                free_mark := CASE WHEN parley.is_free(found_group) THEN mark END;
                RETURN NEXT;
                RETURN;
            END IF;
        END IF;
        -- A plain message's own group is locked outside the block, which saves the later DELETE a MultiXact. If the
        -- message has just left, so has the group, unless a MOVE has put others in it. They then wait for this transaction.
        locked := CASE WHEN found_group = wanted THEN parley.try_lock(wanted) END;
        BEGIN
            IF coalesce(locked, parley.try_lock(found_group)) THEN
                RETURN QUERY SELECT d, NULL::uuid, NULL::uuid, false, NULL::bigint FROM parley.dialog d
                    WHERE d.handle = wanted AND d.group_id IS NOT DISTINCT FROM found_group;
            ELSE
                RETURN QUERY SELECT NULL::parley.dialog, group_id, NULL::uuid, false, NULL::bigint FROM parley.side
                    WHERE handle = wanted AND group_id IS NOT DISTINCT FROM found_group;
            END IF;
            EXIT WHEN FOUND;
            RAISE SQLSTATE 'PY001';
        EXCEPTION WHEN SQLSTATE 'PY001' THEN
            NULL; -- It has moved or gone meanwhile.
        END;
    END LOOP;
END $$;

-- Locks a group id, making a row for it if there is none; drop_empty_groups removes that again if it stays unused.
-- No row comes back if the wait runs out. One call waits only a little longer than a deadlock takes to be noticed, so
-- that the caller can give up between calls, and never so long that statement_timeout would cancel it.
CREATE FUNCTION parley.lock_group(wanted uuid, wait_millis bigint)
RETURNS TABLE (owner integer, catalog_version bigint, mailbox_version bigint, backend integer)
{function} SET lock_timeout = 0 AS $$
BEGIN
    {check settings}
    PERFORM set_config('lock_timeout', greatest(1, least(wait_millis,
        500 * nullif(extract(epoch FROM current_setting('statement_timeout')::interval), 0),
        500 + 1000 * extract(epoch FROM current_setting('deadlock_timeout')::interval)))::integer::text, true);
    IF wanted {shared groups} THEN
        PERFORM pg_advisory_xact_lock(hashtextextended('parley.group ' || wanted, 0));
    END IF;
    WHILE wanted NOT {shared groups} LOOP
        PERFORM FROM parley.conversation_group WHERE id = wanted FOR NO KEY UPDATE;
        EXIT WHEN FOUND;
        INSERT INTO parley.conversation_group VALUES (wanted) ON CONFLICT DO NOTHING;
        EXIT WHEN FOUND;
    END LOOP;
    RETURN QUERY SELECT (SELECT service FROM parley.member WHERE group_id = wanted LIMIT 1),
        b.catalog_version, b.mailbox_version, pg_backend_pid()
        FROM parley.broker b WHERE b.one;
EXCEPTION WHEN lock_not_available THEN
    RETURN;
END $$;
