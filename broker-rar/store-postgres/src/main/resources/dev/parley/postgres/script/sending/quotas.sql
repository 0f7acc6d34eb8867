-- The messages and bytes that a queue holds, or with null the transmission queue, with the first requests that wait for it.
CREATE OR REPLACE FUNCTION parley.sql_backlog(of_queue integer) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    most CONSTANT integer := CASE WHEN {serializable} THEN 0 ELSE 1000 END;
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
            PERFORM parley.sql_refuse(40006, format(CASE
                    WHEN more[quota.part] > quota.most THEN '%1$s has %2$s, so even when empty it has no room for %3$s. Raise that, or use %4$s.'
                    WHEN of_queue IS NULL THEN '%1$s is full: it has %2$s. There is room again once its messages are delivered (diagnose says why they wait), or after %4$s.'
                    ELSE '%1$s is full: it has %2$s. There is room again once messages are received from it, or after %4$s.'
                END || ' This message was not sent, and the transaction''s earlier ones count.',
                quota.subject, quota.option || ' = ' || quota.most, more[quota.part]::text, quota.lifting));
        END IF;
    END LOOP;
    IF FOUND THEN
        PERFORM set_config(setting, ARRAY[total[1] + 1, total[2] + size]::text, true);
    END IF;
END $$;
