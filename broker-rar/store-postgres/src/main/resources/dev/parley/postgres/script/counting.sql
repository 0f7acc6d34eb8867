CREATE FUNCTION parley.fold_tallies() RETURNS void LANGUAGE plpgsql SET jit = off AS $$
BEGIN
    IF pg_try_advisory_xact_lock(hashtextextended('parley.tally', 0)) THEN
        WITH entry AS (DELETE FROM parley.tally_entry RETURNING *)
        INSERT INTO parley.tally AS t
        SELECT least(service, {first mailbox}), box, label, count(*) FILTER (WHERE added), count(*) FILTER (WHERE NOT added),
            sum(CASE WHEN added THEN bytes ELSE -bytes END)
        FROM entry GROUP BY 1, 2, 3
        ON CONFLICT (service, box, label) DO UPDATE
            SET added = t.added + excluded.added, removed = t.removed + excluded.removed, bytes = t.bytes + excluded.bytes;
    END IF;
END $$;

-- It waits for the lock of fold_tallies, so that no entry of these services is left to be folded later.
CREATE FUNCTION parley.delete_tallies(services integer[]) RETURNS void LANGUAGE plpgsql SET jit = off AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('parley.tally', 0));
    PERFORM parley.fold_tallies();
    DELETE FROM parley.tally WHERE service = ANY (services) AND added = removed;
END $$;

-- Sets the bytes of the tallies, which format 1 did not count. It reads the row of every message, but no large body.
CREATE FUNCTION parley.count_bytes() RETURNS void LANGUAGE sql SET jit = off AS $$
    INSERT INTO parley.tally AS t
    SELECT service, box, label, 0, 0, sum(bytes) FROM (
        SELECT least(owner, {first mailbox}), box, {label}, {size} FROM parley.message
        UNION ALL
        SELECT least(service, {first mailbox}), box, label, CASE WHEN added THEN -bytes ELSE bytes END FROM parley.tally_entry
    ) part(service, box, label, bytes)
    GROUP BY 1, 2, 3
    ON CONFLICT (service, box, label) DO UPDATE SET bytes = excluded.bytes
$$;

-- One statement, and so one snapshot: it sees each entry either before or after its folding.
CREATE FUNCTION parley.tallies() RETURNS SETOF parley.tally LANGUAGE sql STABLE SET jit = off AS $$
    SELECT service, box, label, sum(added)::bigint, sum(removed)::bigint, sum(bytes)::bigint FROM (
        SELECT * FROM parley.tally
        UNION ALL
        SELECT least(service, {first mailbox}), box, label, added::integer, (NOT added)::integer,
            CASE WHEN added THEN bytes ELSE -bytes END
        FROM parley.tally_entry) parts
    GROUP BY 1, 2, 3
$$;

-- The first message of each service at each priority, and each service's oldest among those that are parked or in
-- transmission. It seeks from one to the next in the index, so its cost does not grow with the backlog.
CREATE FUNCTION parley.heads(OUT of_service integer, OUT in_box integer, OUT since bigint)
RETURNS SETOF record STABLE {function} AS $$
DECLARE
    at_rank bigint := 0;
BEGIN
    of_service := 0;
    LOOP
        SELECT service, 0, enqueued_at, rank | ((1::bigint << 56) - 1) INTO of_service, in_box, since, at_rank
            FROM parley.message WHERE service IS NOT NULL AND (service, rank) > (of_service, at_rank)
            ORDER BY service, rank LIMIT 1;
        EXIT WHEN NOT FOUND;
        RETURN NEXT;
    END LOOP;
    of_service := -1;
    in_box := 0;
    LOOP
        SELECT owner, box, enqueued_at INTO of_service, in_box, since FROM parley.message
            WHERE service IS NULL AND (box, owner) >= (in_box, of_service + 1) AND box <= 1
            ORDER BY box, owner, enqueued_at LIMIT 1;
        EXIT WHEN NOT FOUND;
        RETURN NEXT;
    END LOOP;
END $$;
