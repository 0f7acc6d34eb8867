-- Gives the new routines to the roles that may write messages.
DO $$
DECLARE
    writer regrole;
    object text;
BEGIN
    FOR writer, object IN
        SELECT DISTINCT grantee, routine FROM pg_class t, aclexplode(t.relacl), LATERAL (
            SELECT 'EXECUTE ON FUNCTION ' || oid::regprocedure FROM pg_proc
                WHERE pronamespace = t.relnamespace AND right(proname, {suffix length}) = '{suffix}'
            UNION ALL
            SELECT 'SELECT ON ' || oid::regclass FROM pg_class
                WHERE relnamespace = t.relnamespace AND relkind = 'v' AND right(relname, {suffix length}) = '{suffix}') r(routine)
        WHERE t.oid = 'parley.message'::regclass AND privilege_type = 'INSERT' AND grantee NOT IN (0, t.relowner)
    LOOP
        EXECUTE format('GRANT %s TO %s', object, writer);
    END LOOP;
END $$;

-- Drops the routines of other releases, unless a node that may call them has been seen lately.
DO $$
DECLARE
    place oid := (SELECT relnamespace FROM pg_class WHERE oid = 'parley.broker'::regclass);
    suffix text;
    object text;
BEGIN
    FOR suffix IN SELECT right(proname, {suffix length}) FROM pg_proc
        WHERE pronamespace = place AND starts_with(proname, '{marker}_') AND proname <> '{marker}{suffix}'
            AND (SELECT count(*) FROM parley.node WHERE format = {format} AND seen_at > now() - interval '1 day') <= {own nodes}
    LOOP
        BEGIN
            FOR object IN
                SELECT name FROM (
                    SELECT 1, 'FUNCTION ' || oid::regprocedure FROM pg_proc
                        WHERE pronamespace = place AND right(proname, {suffix length}) = suffix
                    UNION ALL
                    SELECT 2, CASE relkind WHEN 'v' THEN 'VIEW ' ELSE 'TYPE ' END || oid::regclass FROM pg_class
                        WHERE relnamespace = place AND relkind IN ('v', 'c') AND right(relname, {suffix length}) = suffix) o(turn, name)
                ORDER BY turn
            LOOP
                EXECUTE 'DROP ' || object;
            END LOOP;
        EXCEPTION WHEN lock_not_available OR insufficient_privilege OR dependent_objects_still_exist THEN
            NULL; -- They do no harm, and the next upgrade tries again.
        END;
    END LOOP;
END $$;
