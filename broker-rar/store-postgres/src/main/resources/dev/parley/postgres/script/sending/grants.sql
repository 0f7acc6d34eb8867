-- PostgreSQL lets everyone call a new function. The comment marks those that have been closed once, so that an upgrade
-- leaves a later grant to PUBLIC alone. A dump that is restored with --no-acl has the comments, but no privileges.
DO $$
DECLARE
    created regprocedure;
BEGIN
    FOR created IN SELECT oid FROM pg_proc
        WHERE 'parley.caller'::regtype::oid = ANY (proargtypes) AND (obj_description(oid, 'pg_proc') IS NULL OR proacl IS NULL)
            AND pg_has_role(proowner, 'USAGE') AND pronamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'parley.broker'::regclass)
    LOOP
        EXECUTE format('REVOKE ALL ON FUNCTION %s FROM PUBLIC', created);
        EXECUTE format('COMMENT ON FUNCTION %s IS %L', created, 'Sends with Parley. Leave out the argument "caller".');
    END LOOP;
END $$;
