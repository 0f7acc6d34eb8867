-- Lists waiting messages in order of rank, without their bodies. The ranges are read in turn until the page is full. A
-- page is one statement, and so has all of a sender's commit or none of it.

CREATE FUNCTION parley.offers(
    services integer[], firsts bigint[], lasts bigint[], most integer, contracts integer[], dialogs_only boolean)
RETURNS TABLE (dialog parley.dialog, stored parley.stored_message) {function} AS $$
BEGIN
    RETURN QUERY
    SELECT page.d, page.l FROM unnest(firsts, lasts) r(first, last), LATERAL (
        SELECT found.* FROM unnest(services) s, LATERAL (
            SELECT {offer}
            WHERE m.service = s AND m.rank BETWEEN r.first AND r.last
                AND (contracts = '{}' OR m.contract = ANY (contracts)) AND (m.origin IS NULL OR NOT dialogs_only)
            ORDER BY m.rank LIMIT most) found
        ORDER BY found.rank LIMIT most) page
    LIMIT most;
END $$;

-- The service is tested in a way that keeps the planner off the indexes that have all of its messages.
CREATE FUNCTION parley.look_up(
    services integer[], firsts bigint[], lasts bigint[], most integer,
    correlation_keys bigint[], id_keys bigint[], handles uuid[], sequences bigint[])
RETURNS TABLE (dialog parley.dialog, stored parley.stored_message) {function} AS $$
BEGIN
    IF id_keys = '{}' THEN
        -- Starting a plan costs more than running it, so the usual case has a simple one.
        RETURN QUERY
        SELECT page.d, page.l FROM unnest(firsts, lasts) r(first, last), LATERAL (
            SELECT found.* FROM unnest(services) s, unnest(correlation_keys) k, LATERAL (
                SELECT {offer}
                WHERE m.correlation_key = k AND m.box = 0 AND m.owner = s AND m.service + 0 = s
                    AND m.rank BETWEEN r.first AND r.last
                ORDER BY m.rank LIMIT most) found
            ORDER BY found.rank LIMIT most) page
        LIMIT most;
        RETURN;
    END IF;
    RETURN QUERY
    SELECT page.d, page.l FROM unnest(firsts, lasts) r(first, last), LATERAL (
        SELECT DISTINCT ON (found.rank) found.* FROM unnest(services) s, LATERAL (
            SELECT keyed.* FROM unnest(correlation_keys) k, LATERAL (
                SELECT {offer}
                WHERE m.correlation_key = k AND m.box = 0 AND m.owner = s AND m.service + 0 = s
                    AND m.rank BETWEEN r.first AND r.last
                ORDER BY m.rank LIMIT most) keyed
            UNION ALL
            SELECT keyed.* FROM unnest(id_keys) k, LATERAL (
                SELECT {offer}
                WHERE m.id_key = k AND m.box = 0 AND m.owner = s AND m.service + 0 = s AND m.rank BETWEEN r.first AND r.last
                ORDER BY m.rank LIMIT most) keyed
            UNION ALL
            SELECT placed.* FROM unnest(handles, sequences) p(handle, sequence), LATERAL (
                SELECT {offer}
                WHERE m.handle = p.handle AND m.box = 0 AND m.sequence = p.sequence AND m.service + 0 = s
                    AND m.rank BETWEEN r.first AND r.last
                LIMIT 1) placed) found
        ORDER BY found.rank LIMIT most) page
    LIMIT most;
END $$;

-- The last arrival number, and the open transactions that may have drawn one up to it. An INSERT locks its table before it
-- draws a number, and that lock lasts until the outcome. A writer that has no transaction id yet is listed as null. The
-- writers are not listed unless the last number is above `settled`.
CREATE FUNCTION parley.open_writers(
    settled bigint, OUT last_arrival bigint, OUT unpark_count bigint, OUT writers text[], OUT in_doubt text[])
{function} AS $$
BEGIN
    -- With an older snapshot, a search would count the ranks of messages that it cannot see as read.
    {check settings}
    SELECT coalesce(pg_sequence_last_value('parley.arrival'), 0), b.unparks INTO last_arrival, unpark_count
        FROM parley.broker b WHERE b.one;
    IF last_arrival > settled THEN
        writers := ARRAY(
            SELECT unnest(coalesce(array_agg(transactionid::text) FILTER (WHERE locktype = 'transactionid'), '{null}'))
            FROM pg_locks
            WHERE granted AND (locktype = 'transactionid' AND mode = 'ExclusiveLock'
                OR relation = 'parley.message'::regclass AND mode = 'RowExclusiveLock'
                    AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
            GROUP BY virtualtransaction HAVING bool_or(locktype = 'relation'));
    END IF;
    in_doubt := ARRAY(SELECT transaction::text FROM pg_prepared_xact()
        WHERE prepared < clock_timestamp() - interval '1 s');
END $$;
