-- A view keeps the columns that it reads from being changed. Until they are installed again, in this transaction, the
-- views for DBAs read no table. They are not dropped, so their grants stay, and so do the views that users have built on them.
DO $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT format('CREATE OR REPLACE VIEW %s AS SELECT %s FROM (SELECT WHERE false) {mark}detached', v.oid::regclass,
            string_agg(format('NULL::%s %s AS %I', format_type(atttypid, atttypmod),
                'COLLATE ' || nullif(attcollation, 0)::regcollation, attname), ', ' ORDER BY attnum))
        FROM pg_class v JOIN pg_attribute ON attrelid = v.oid
        WHERE v.oid IN ({views}) AND strpos(pg_get_viewdef(v.oid), '{mark}') > 0 GROUP BY v.oid
    LOOP
        EXECUTE statement;
    END LOOP;
END $$;
