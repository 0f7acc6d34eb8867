-- Drops the routines of other releases. Before a change of format they must go, which shuts their nodes out. Otherwise
-- they are kept while a node that may call them has been seen in the last day.
DO $$
DECLARE
    place oid := (SELECT relnamespace FROM pg_class WHERE oid = 'parley.broker'::regclass);
    must boolean := (SELECT format < {format} FROM parley.broker);
    suffix text;
    object text;
BEGIN
    FOR suffix IN SELECT right(proname, {suffix length}) FROM pg_proc
        WHERE pronamespace = place AND starts_with(proname, '{marker}_') AND proname <> '{marker}{suffix}'
            AND (must OR (SELECT count(*) FROM parley.node WHERE seen_at > now() - interval '1 day') <= {own nodes})
    LOOP
        BEGIN
            FOR object IN
                SELECT name FROM (
                    SELECT 1, 'FUNCTION ' || oid::regprocedure FROM pg_proc
                        WHERE pronamespace = place AND right(proname, {suffix length}) = suffix
                    UNION ALL
                    -- The views go in one statement, as they read each other.
                    SELECT 2, CASE relkind WHEN 'v' THEN 'VIEW ' ELSE 'TYPE ' END || string_agg(oid::regclass::text, ', ')
                        FROM pg_class
                        WHERE relnamespace = place AND relkind IN ('v', 'c') AND right(relname, {suffix length}) = suffix
                        GROUP BY relkind) o(turn, name)
                ORDER BY turn
            LOOP
                EXECUTE 'DROP ' || object;
            END LOOP;
        EXCEPTION WHEN lock_not_available OR insufficient_privilege OR dependent_objects_still_exist THEN
            IF must THEN
                RAISE;
            END IF;
        END;
    END LOOP;
END $$;
