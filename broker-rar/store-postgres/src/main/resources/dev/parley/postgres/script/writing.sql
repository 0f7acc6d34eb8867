-- A commit calls these with one array per column. None of them waits for another group's holder. Whatever adds or
-- removes a message or an endpoint, or changes its box or state, records that in parley.tally_entry. The entry of a
-- message has its size, which PostgreSQL knows without reading the body.

CREATE FUNCTION parley.add_groups(ids uuid[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    added bigint;
BEGIN
    INSERT INTO parley.conversation_group SELECT DISTINCT new_id FROM unnest(ids) new_id
        WHERE new_id NOT {shared groups} AND NOT EXISTS (SELECT FROM parley.conversation_group WHERE id = new_id OFFSET 0);
    GET DIAGNOSTICS added = ROW_COUNT;
    IF added = cardinality(ids) THEN
        RETURN;
    END IF;
    -- A row that was there is locked, or drop_vacated_groups could delete it before its new members can be seen.
    IF added < (SELECT count(DISTINCT new_id) FROM unnest(ids) new_id WHERE new_id NOT {shared groups}) THEN
        INSERT INTO parley.conversation_group SELECT DISTINCT new_id FROM unnest(ids) new_id
            WHERE new_id NOT {shared groups}
                AND NOT EXISTS (SELECT FROM parley.conversation_group WHERE id = new_id OFFSET 0 FOR NO KEY UPDATE);
    END IF;
END $$;

-- Most locks are taken in a subtransaction, so that a useless one can be freed. Deleting such a row in the same
-- transaction would make a MultiXact, so it is left to drop_vacated_groups.
CREATE FUNCTION parley.drop_empty_groups(ids uuid[]) RETURNS void {function} AS $$
BEGIN
    WITH empty AS (
        SELECT g.id, g.xmax IN ('0'::xid, pg_current_xact_id()::xid) AS at_once FROM parley.conversation_group g
        WHERE g.id = ANY (ids) AND NOT EXISTS (SELECT FROM parley.member WHERE group_id = g.id OFFSET 0)),
    later AS (INSERT INTO parley.vacated_group SELECT id FROM empty WHERE NOT at_once)
    DELETE FROM parley.conversation_group WHERE id = ANY (ARRAY(SELECT id FROM empty WHERE at_once));
    {drop rows of empty groups}
END $$;

-- Deletes the rows of some groups that were left empty, unless they have been used again. One that is locked stays on
-- the list. Returns whether there may be more.
CREATE FUNCTION parley.drop_vacated_groups() RETURNS boolean {function} AS $$
DECLARE
    most CONSTANT integer := 5000;
    vacated uuid[];
    locked uuid[];
BEGIN
    IF NOT pg_try_advisory_xact_lock(hashtextextended('parley.vacated_group', 0)) THEN
        RETURN false;
    END IF;
    WITH taken AS (
        DELETE FROM parley.vacated_group WHERE ctid = ANY (ARRAY(SELECT ctid FROM parley.vacated_group LIMIT most)) RETURNING id)
    SELECT array_agg(id) INTO vacated FROM taken;
    IF vacated IS NULL THEN
        RETURN false;
    END IF;
    locked := ARRAY(SELECT id FROM parley.conversation_group WHERE id = ANY (vacated) FOR NO KEY UPDATE SKIP LOCKED);
    DELETE FROM parley.conversation_group g
        WHERE g.id = ANY (locked) AND NOT EXISTS (SELECT FROM parley.member WHERE group_id = g.id OFFSET 0);
    INSERT INTO parley.vacated_group SELECT g.id FROM parley.conversation_group g
        WHERE g.id = ANY (vacated) AND NOT EXISTS (SELECT FROM parley.member WHERE group_id = g.id OFFSET 0);
    RETURN cardinality(vacated) = most;
END $$;

CREATE FUNCTION parley.add_endpoints(
    handles uuid[], far_handles uuid[], conversations uuid[], groups uuid[], expiries bigint[],
    services integer[], contracts integer[], priorities integer[], initiators boolean[], far_services text[],
    far_brokers text[], encryptions boolean[], states text[], sends bigint[], deliveries bigint[], receives bigint[],
    timers bigint[], dues bigint[], blocks bigint[], reviews bigint[])
RETURNS void {function} AS $$
BEGIN
    {check settings}
    PERFORM parley.add_groups(groups);
    WITH made AS (
        INSERT INTO parley.endpoint (
            handle, far_handle, conversation, group_id, expires_at, service, contract, priority, initiator, far_service,
            far_broker, encryption, state, next_send, next_delivery, next_receive, timer_at, due_at, blocked_at, reviewed_for)
        SELECT * FROM unnest(
            handles, far_handles, conversations, groups, expiries, services, contracts, priorities, initiators, far_services,
            far_brokers, encryptions, states, sends, deliveries, receives, timers, dues, blocks, reviews)
        RETURNING service, state)
    INSERT INTO parley.tally_entry SELECT service, -1, state, true FROM made;
END $$;

-- The update requires the counters to be as they were read. They always are while the group is locked, but on a shared
-- connection an application can free that lock by rolling back to a savepoint.
CREATE FUNCTION parley.update_endpoints(
    handles uuid[], read_sends bigint[], read_receives bigint[],
    states text[], sends bigint[], deliveries bigint[], receives bigint[], timers bigint[], dues bigint[], blocks bigint[],
    reviews bigint[])
RETURNS void {function} AS $$
DECLARE
    was text;
BEGIN
    {check settings}
    FOR i IN 1 .. cardinality(handles) LOOP
        UPDATE parley.endpoint SET next_send = sends[i], next_delivery = deliveries[i],
                next_receive = receives[i], timer_at = timers[i], due_at = dues[i], blocked_at = blocks[i],
                reviewed_for = reviews[i]
            WHERE handle = handles[i] AND next_send = read_sends[i] AND next_receive = read_receives[i]
            RETURNING state INTO was;
        IF NOT FOUND THEN
            PERFORM parley.refuse_lost_lock(handles[i]);
        ELSIF was <> states[i] THEN
            WITH changed AS (UPDATE parley.endpoint SET state = states[i] WHERE handle = handles[i] RETURNING service)
            INSERT INTO parley.tally_entry SELECT service, -1, change.state, change.added
            FROM changed, (VALUES (was, false), (states[i], true)) change(state, added);
        END IF;
    END LOOP;
END $$;

CREATE FUNCTION parley.refuse_lost_lock(handle uuid) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE SQLSTATE 'PY003' USING MESSAGE = format(
        'Another transaction has changed dialog %s, so this one had lost its lock. Do not roll back to an SQL savepoint that was set before a Parley statement.',
        handle);
END $$;

-- A hidden message that is moved comes back as a new arrival, as searches have read past its rank.
CREATE FUNCTION parley.move_endpoints(handles uuid[], groups uuid[]) RETURNS void {function} AS $$
DECLARE
    its_service integer;
BEGIN
    PERFORM parley.add_groups(groups);
    FOR i IN 1 .. cardinality(handles) LOOP
        UPDATE parley.endpoint SET group_id = groups[i] WHERE handle = handles[i] RETURNING service INTO its_service;
        UPDATE parley.message SET group_id = groups[i], service = its_service,
            rank = CASE WHEN service IS NULL THEN rank >> 56 << 56 | nextval('parley.arrival') ELSE rank END
        WHERE handle = handles[i] AND box = 0;
    END LOOP;
END $$;

-- A sender can commit after destroy_messages has run. So each queue's messages from number `unread` on are counted here.
CREATE FUNCTION parley.remove_endpoints(
    handles uuid[], read_sends bigint[], read_receives bigint[], unread bigint[], reasons text[])
RETURNS void {function} AS $$
DECLARE
    ended record;
BEGIN
    {check settings}
    FOR i IN 1 .. cardinality(handles) LOOP
        DELETE FROM parley.endpoint WHERE handle = handles[i] AND next_send = read_sends[i] AND next_receive = read_receives[i]
            RETURNING service, state INTO ended;
        IF NOT FOUND THEN
            PERFORM parley.refuse_lost_lock(handles[i]);
        ELSE
            INSERT INTO parley.tally_entry VALUES (ended.service, -1, ended.state, false);
        END IF;
    END LOOP;
    WITH gone AS (
        DELETE FROM parley.message WHERE handle = ANY (handles)
        RETURNING owner, box, {label} AS label, {size} AS bytes, sequence, array_position(handles, handle) AS place)
    INSERT INTO parley.tally_entry
    SELECT owner, box, label, false, bytes FROM gone
    UNION ALL
    SELECT 0, -2, reasons[place], true, 0 FROM gone WHERE box = 0 AND label = 'APPLICATION' AND sequence >= unread[place];
END $$;

CREATE FUNCTION parley.take_messages(handles uuid[], boxes integer[], firsts bigint[], lasts bigint[])
RETURNS void {function} AS $$
BEGIN
    FOR i IN 1 .. cardinality(handles) LOOP
        WITH gone AS (
            DELETE FROM parley.message WHERE handle = handles[i] AND box = boxes[i] AND sequence BETWEEN firsts[i] AND lasts[i]
            RETURNING owner, box, {label}, false, {size})
        INSERT INTO parley.tally_entry SELECT * FROM gone;
    END LOOP;
END $$;

-- The tallies take the old body as gone and the new one as added.
CREATE FUNCTION parley.correct_messages(handles uuid[], sequences bigint[], bodies bytea[]) RETURNS void {function} AS $$
BEGIN
    FOR i IN 1 .. cardinality(handles) LOOP
        INSERT INTO parley.tally_entry
        SELECT owner, box, {label}, false, {size} FROM parley.message WHERE handle = handles[i] AND box = 0 AND sequence = sequences[i];
        WITH corrected AS (
            UPDATE parley.message SET body = bodies[i] WHERE handle = handles[i] AND box = 0 AND sequence = sequences[i]
            RETURNING owner, box, {label}, true, {size})
        INSERT INTO parley.tally_entry SELECT * FROM corrected;
        IF NOT FOUND THEN
            PERFORM parley.refuse_lost_lock(handles[i]);
        END IF;
    END LOOP;
END $$;

-- Tallies with box -2 count the messages that were set aside or destroyed, by reason.
CREATE FUNCTION parley.count_removals(reasons text[]) RETURNS void {function} AS $$
BEGIN
    INSERT INTO parley.tally_entry SELECT 0, -2, reason, true FROM unnest(reasons) reason;
END $$;

CREATE FUNCTION parley.destroy_messages(handles uuid[], boxes integer[], firsts bigint[], lasts bigint[], reasons text[])
RETURNS void {function} AS $$
BEGIN
    FOR i IN 1 .. cardinality(handles) LOOP
        WITH gone AS (
            DELETE FROM parley.message WHERE handle = handles[i] AND box = boxes[i] AND sequence BETWEEN firsts[i] AND lasts[i]
            RETURNING owner, box, {label} AS label, false, {size})
        INSERT INTO parley.tally_entry
        SELECT * FROM gone UNION ALL SELECT 0, -2, reasons[i], true, 0 FROM gone WHERE label = 'APPLICATION';
    END LOOP;
END $$;

CREATE FUNCTION parley.retain_messages(handles uuid[], boxes integer[], firsts bigint[], lasts bigint[])
RETURNS void {function} AS $$
BEGIN
    FOR i IN 1 .. cardinality(handles) LOOP
        WITH kept AS (
            UPDATE parley.message SET box = 2, service = NULL
                WHERE handle = handles[i] AND box = boxes[i] AND sequence BETWEEN firsts[i] AND lasts[i]
            RETURNING owner, {label} AS label, {size} AS bytes)
        INSERT INTO parley.tally_entry SELECT owner, change.box, label, change.added, bytes
        FROM kept, (VALUES (boxes[i], false), (2, true)) change(box, added);
    END LOOP;
END $$;

CREATE FUNCTION parley.post_messages(
    handles uuid[], boxes integer[], groups uuid[], services integer[], origins text[], priorities integer[],
    deliver_times bigint[], expiries bigint[], reviews bigint[], types text[], validations text[], kinds text[],
    times bigint[],
    envelopes bytea[], bodies bytea[], correlation_keys bigint[], id_keys bigint[])
RETURNS void {function} AS $$
BEGIN
    {check settings}
    PERFORM parley.add_groups(groups);
    WITH made AS (
        INSERT INTO parley.message (
            handle, box, group_id, owner, origin, priority, deliver_at, expires_at, reviewed_for, type, validation, kind,
            enqueued_at, envelope, body, correlation_key, id_key, sequence, contract, service, due_at, rank)
        SELECT handle, box, group_id, owner, origin, priority, nullif(deliver_at, {max bigint}), nullif(expires_at, {max bigint}),
            reviewed_for, type, validation, kind, enqueued_at, envelope, body, correlation_key, id_key, 0, {plain contract},
            CASE WHEN box = 0 THEN owner END,
            nullif(least(deliver_at, expires_at), {max bigint}), (10 - priority)::bigint << 56 | nextval('parley.arrival')
        FROM unnest(handles, boxes, groups, services, origins, priorities, deliver_times, expiries, reviews, types,
            validations, kinds, times, envelopes, bodies, correlation_keys, id_keys) p(handle, box, group_id, owner, origin,
            priority, deliver_at, expires_at, reviewed_for, type, validation, kind, enqueued_at, envelope, body,
            correlation_key, id_key)
        RETURNING owner, box, kind, true, {size})
    INSERT INTO parley.tally_entry SELECT * FROM made;
END $$;

-- Writing a row clears its mark, so the delivery that a mark stands for is counted here, unless count_deliveries writes
-- the row first. The mark is read before the UPDATE, which would see its own lock as one after a wait.
CREATE FUNCTION parley.update_plain(handles uuid[], groups uuid[], reviews bigint[]) RETURNS void {function} AS $$
DECLARE
    marked_version xid;
BEGIN
    {check settings}
    PERFORM parley.add_groups(groups);
    FOR i IN 1 .. cardinality(handles) LOOP
        SELECT xmin INTO marked_version FROM parley.message WHERE handle = handles[i] AND parley.delivery_mark(xmin, xmax) <> 0;
        UPDATE parley.message SET group_id = groups[i], reviewed_for = reviews[i],
            service = CASE WHEN group_id <> groups[i] AND box = 0 THEN owner ELSE service END,
            rank = CASE WHEN group_id <> groups[i] AND service IS NULL THEN rank >> 56 << 56 | nextval('parley.arrival') ELSE rank END,
            deliveries = deliveries + (xmin IS NOT DISTINCT FROM marked_version)::integer
        WHERE handle = handles[i];
        IF NOT FOUND THEN
            PERFORM parley.refuse_lost_lock(handles[i]);
        END IF;
    END LOOP;
END $$;

-- A message that has a reason is counted as destroyed.
CREATE FUNCTION parley.remove_plain(handles uuid[], reasons text[]) RETURNS void {function} AS $$
BEGIN
    {check settings}
    FOR i IN 1 .. cardinality(handles) LOOP
        WITH gone AS (DELETE FROM parley.message WHERE handle = handles[i] RETURNING owner, box, kind, false, {size})
        INSERT INTO parley.tally_entry
        SELECT * FROM gone UNION ALL SELECT 0, -2, reasons[i], true, 0 FROM gone WHERE reasons[i] IS NOT NULL;
        IF NOT FOUND THEN
            PERFORM parley.refuse_lost_lock(handles[i]);
        END IF;
    END LOOP;
END $$;

-- Cancels the reminders of those groups that have no open dialog. One that SQL has begun counts while its request waits.
CREATE FUNCTION parley.cancel_reminders(ids uuid[]) RETURNS void {function} AS $$
DECLARE
    one uuid;
BEGIN
    FOREACH one IN ARRAY ids LOOP
        CONTINUE WHEN NOT EXISTS (SELECT FROM parley.message WHERE kind = 'REMINDER' AND group_id = one);
        CONTINUE WHEN EXISTS (SELECT FROM parley.endpoint WHERE group_id = one AND state NOT IN ('DISCONNECTED_OUTBOUND', 'CLOSED'))
            OR EXISTS (SELECT FROM parley.dialog_request WHERE group_id = one);
        WITH gone AS (DELETE FROM parley.message WHERE kind = 'REMINDER' AND group_id = one RETURNING owner, box, kind, false, {size})
        INSERT INTO parley.tally_entry SELECT * FROM gone UNION ALL SELECT 0, -2, 'CANCELLED', true, 0 FROM gone;
    END LOOP;
END $$;

-- A dialog's messages arrive in order, so each visible one follows the last hidden one, or is a Timer or an Error. So
-- only those are updated, and the hidden backlog is not read again for each arrival.
CREATE FUNCTION parley.hide_groups(ids uuid[]) RETURNS void {function} AS $$
DECLARE
    one uuid;
    last_hidden bigint;
BEGIN
    FOR one IN SELECT handle FROM parley.member WHERE group_id = ANY (ids) LOOP
        SELECT sequence INTO last_hidden FROM parley.message
            WHERE handle = one AND box = 0 AND sequence >= 0 AND service IS NULL ORDER BY sequence DESC LIMIT 1;
        UPDATE parley.message SET service = NULL
            WHERE handle = one AND box = 0 AND sequence > coalesce(last_hidden, -1);
        UPDATE parley.message SET service = NULL WHERE handle = one AND box = 0 AND sequence < 0 AND service + 0 > 0;
    END LOOP;
END $$;

CREATE FUNCTION parley.show_groups(ids uuid[]) RETURNS void {function} AS $$
DECLARE
    one record;
BEGIN
    FOR one IN SELECT handle, group_id, service FROM parley.member WHERE group_id = ANY (ids) LOOP
        UPDATE parley.message SET service = one.service, group_id = one.group_id, failures = 0
            WHERE handle = one.handle AND box = 0;
    END LOOP;
    UPDATE parley.broker b SET unparks = unparks + 1 WHERE b.one;
END $$;

-- Reads the endpoints without a lock, and inserts only fresh keys.
CREATE FUNCTION parley.put_messages(
    handles uuid[], boxes integer[], sequences bigint[], kinds text[], types text[], validations text[], times bigint[],
    envelopes bytea[], bodies bytea[], correlation_keys bigint[], id_keys bigint[])
RETURNS void {function} AS $$
BEGIN
    WITH made AS (
        INSERT INTO parley.message (
            handle, box, sequence, kind, type, validation, enqueued_at, envelope, body, correlation_key, id_key, group_id,
            service, owner, priority, contract, rank)
        SELECT p.*, e.group_id, CASE WHEN p.box = 0 THEN e.service END, e.service, e.priority, e.contract,
            (10 - e.priority)::bigint << 56 | nextval('parley.arrival')
        FROM unnest(handles, boxes, sequences, kinds, types, validations, times, envelopes, bodies, correlation_keys, id_keys)
                p(handle, box),
            LATERAL (SELECT * FROM parley.endpoint
                WHERE handle = p.handle AND (p.box <> 0 OR state <> 'DISCONNECTED_OUTBOUND') LIMIT 1) e
        RETURNING owner, box, {label} AS label, true, {size})
    INSERT INTO parley.tally_entry
    SELECT * FROM made
    UNION ALL
    -- Counts the messages whose endpoint was ended while this transaction ran.
    SELECT 0, -2, 'ENDED', true, 0 FROM generate_series(
        1, cardinality(array_positions(kinds, 'APPLICATION')) - (SELECT count(*) FROM made WHERE label = 'APPLICATION'));
END $$;

-- The commonest commit in one call, with no arrays: one endpoint's counters move, and at most its next message leaves its
-- queue and one enters another. It does what update_endpoints, take_messages and put_messages would.
CREATE FUNCTION parley.commit_single_message(
    own uuid, read_send bigint, read_receive bigint, send bigint, delivery bigint, receive bigint,
    target uuid = NULL, new_sequence bigint = NULL, new_kind text = NULL, new_type text = NULL, new_validation text = NULL,
    at_time bigint = NULL, new_envelope bytea = NULL, new_body bytea = NULL,
    new_correlation_key bigint = NULL, new_id_key bigint = NULL)
RETURNS void {function} AS $$
DECLARE
    loser integer;
    lost text;
    lost_bytes integer;
    gainer integer;
    gained text;
    gained_bytes integer;
BEGIN
    {check settings}
    UPDATE parley.endpoint SET next_send = send, next_delivery = delivery, next_receive = receive
        WHERE handle = own AND next_send = read_send AND next_receive = read_receive;
    IF NOT FOUND THEN
        PERFORM parley.refuse_lost_lock(own);
    END IF;
    IF receive > read_receive THEN
        DELETE FROM parley.message WHERE handle = own AND box = 0 AND sequence = read_receive
            RETURNING owner, {label}, {size} INTO loser, lost, lost_bytes;
    END IF;
    IF target IS NOT NULL THEN
        INSERT INTO parley.message (
            handle, box, sequence, kind, type, validation, enqueued_at, envelope, body, correlation_key, id_key, group_id,
            service, owner, priority, contract, rank)
        SELECT target, 0, new_sequence, new_kind, new_type, new_validation, at_time, new_envelope, new_body,
            new_correlation_key, new_id_key, group_id, service, service, priority, contract, (10 - priority)::bigint << 56 | nextval('parley.arrival')
        FROM parley.endpoint WHERE handle = target AND state <> 'DISCONNECTED_OUTBOUND'
        RETURNING owner, {label}, {size} INTO gainer, gained, gained_bytes;
        IF NOT FOUND AND new_kind = 'APPLICATION' THEN
            PERFORM parley.count_removals(ARRAY['ENDED']);
        END IF;
    END IF;
    INSERT INTO parley.tally_entry
    SELECT * FROM (VALUES (loser, 0, lost, false, lost_bytes), (gainer, 0, gained, true, gained_bytes)) entry(service)
        WHERE service IS NOT NULL;
END $$;

-- Marks messages as delivered. A row lock leaves its transaction's id in xmax, whatever becomes of that transaction,
-- and costs no sync. So a message that is still there with such an id was delivered before, perhaps on a node that has
-- died. It returns the mark as it is stored, as a driver may run each statement in a subtransaction with an id of its own.
CREATE FUNCTION parley.mark_delivered(handles uuid[], firsts bigint[], lasts bigint[]) RETURNS bigint {function} AS $$
BEGIN
    FOR i IN 1 .. cardinality(handles) LOOP
        PERFORM FROM parley.message WHERE handle = handles[i] AND box = 0 AND sequence BETWEEN firsts[i] AND lasts[i]
            FOR KEY SHARE;
    END LOOP;
    RETURN (SELECT parley.delivery_mark(xmin, xmax) FROM parley.message WHERE handle = handles[1] AND box = 0 AND sequence = firsts[1]);
END $$;

-- Stores a count of deliveries for each span of messages, and a failure if there is a cause. Writing a row clears its
-- mark. If the count was stored already, the mark is from a later delivery, perhaps of another node's consumer. It then
-- stays, or a failure adds it to the count. A count of 0 clears only the mark in "marks", or any if that is 0. A
-- message that a transaction has marked and still holds is skipped, as that transaction deletes or counts it. A failure
-- cannot be left to that transaction, so it is skipped only if the message is being deleted.
CREATE FUNCTION parley.count_deliveries(
    handles uuid[], firsts bigint[], lasts bigint[], counts integer[], at_time bigint = NULL, cause text = NULL,
    marks bigint[] = NULL)
RETURNS TABLE (dialog uuid, number bigint, type_name text, total integer) {function} AS $$
DECLARE
    marked bigint[];
    free bigint[];
    counting bigint := hashtextextended('parley.counting', 0);
BEGIN
    {check settings}
    IF cause IS NULL THEN
        PERFORM pg_advisory_xact_lock_shared(counting);
    END IF;
    FOR i IN 1 .. cardinality(handles) LOOP
        marked := ARRAY(SELECT sequence FROM parley.message
            WHERE handle = handles[i] AND box = 0 AND sequence BETWEEN firsts[i] AND lasts[i]
                AND counts[i] BETWEEN 1 AND deliveries AND parley.delivery_mark(xmin, xmax) <> 0);
        IF cause IS NULL THEN
            free := ARRAY(SELECT sequence FROM parley.message
                WHERE handle = handles[i] AND box = 0 AND sequence BETWEEN firsts[i] AND lasts[i]
                    AND (deliveries < counts[i] OR counts[i] = 0 AND parley.delivery_mark(xmin, xmax) <> 0
                        AND coalesce(marks[i], 0) IN (0, parley.delivery_mark(xmin, xmax)))
                FOR UPDATE SKIP LOCKED);
        ELSE
            FOR pass IN 1 .. 3 LOOP
                free := ARRAY(SELECT sequence FROM parley.message
                    WHERE handle = handles[i] AND box = 0 AND sequence BETWEEN firsts[i] AND lasts[i] FOR NO KEY UPDATE SKIP LOCKED);
                EXIT WHEN cardinality(free) > lasts[i]::numeric - firsts[i];
                -- A count with no failure locks its rows too, so this waits for those that are being stored.
                BEGIN
                    PERFORM pg_advisory_xact_lock(counting);
                    RAISE SQLSTATE 'PY001';
                EXCEPTION WHEN SQLSTATE 'PY001' THEN
                    NULL; -- Leaving the block frees the lock, so nobody waits for this transaction.
                END;
            END LOOP;
        END IF;
        RETURN QUERY UPDATE parley.message
            SET deliveries = greatest(counts[i], deliveries + (sequence = ANY (marked))::integer),
                failures = failures + (cause IS NOT NULL)::integer,
                failed_at = coalesce(at_time, failed_at), failure = coalesce(cause, failure)
            WHERE handle = handles[i] AND box = 0 AND sequence = ANY (free)
            RETURNING handle, sequence, type, failures;
    END LOOP;
END $$;

-- Repairs what races leave, for the next 500 dialogs that have messages. It deletes the messages of an endpoint that
-- has ended, and corrects the group of those whose endpoint has moved. It returns where to go on, or nulls at the end.
CREATE FUNCTION parley.tidy(
    INOUT at_service integer, INOUT at_priority integer, INOUT at_group uuid, INOUT at_handle uuid, OUT mended integer)
{function} AS $$
DECLARE
    home uuid;
    strays bigint[];
BEGIN
    mended := 0;
    FOR step IN 1 .. 500 LOOP
        SELECT service, priority, group_id, handle INTO at_service, at_priority, at_group, at_handle FROM parley.message
            WHERE service IS NOT NULL AND (service, priority, group_id, handle) > (at_service, at_priority, at_group, at_handle)
            ORDER BY service, priority, group_id, handle LIMIT 1;
        EXIT WHEN NOT FOUND;
        SELECT group_id INTO home FROM parley.side WHERE handle = at_handle AND state IS DISTINCT FROM 'DISCONNECTED_OUTBOUND';
        CONTINUE WHEN home = at_group;
        strays := ARRAY(SELECT sequence FROM parley.message
            WHERE handle = at_handle AND box = 0 AND group_id IS DISTINCT FROM home FOR UPDATE SKIP LOCKED);
        IF home IS NULL THEN
            WITH gone AS (
                DELETE FROM parley.message WHERE handle = at_handle AND box = 0 AND sequence = ANY (strays)
                RETURNING owner, box, {label} AS label, false, {size})
            INSERT INTO parley.tally_entry
            SELECT * FROM gone UNION ALL SELECT 0, -2, 'ENDED', true, 0 FROM gone WHERE label = 'APPLICATION';
        ELSE
            UPDATE parley.message SET group_id = home WHERE handle = at_handle AND box = 0 AND sequence = ANY (strays);
        END IF;
        mended := mended + cardinality(strays);
    END LOOP;
END $$;

-- Checks, just before PREPARE TRANSACTION, that the node still owns its name. The shared lock lasts until the outcome,
-- and keeps the name from being given to another server meanwhile.
CREATE FUNCTION parley.vouch(node_name text, node_incarnation uuid) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(hashtextextended('parley.node ' || node_name, 0));
    PERFORM FROM parley.node WHERE name = node_name AND incarnation = node_incarnation;
    IF NOT FOUND THEN
        RAISE SQLSTATE 'PY002' USING MESSAGE = format(
            'Another server has taken over the transaction node id %L. Give each server its own jboss.tx.node.id, and restart this one.',
            node_name);
    END IF;
END $$;
