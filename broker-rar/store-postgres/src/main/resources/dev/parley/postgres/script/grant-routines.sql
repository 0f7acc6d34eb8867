-- Grants the new routines to the roles that may write messages.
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
