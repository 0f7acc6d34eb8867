-- The alias of the query marks the view as Parley's, and gives its version. A view that has this version is left alone, as
-- replacing it would wait for its readers.
DO $view$
DECLARE
    present regclass := to_regclass('parley.{view}');
    definition text := coalesce(pg_get_viewdef(present), '');
BEGIN
    IF present IS NOT NULL AND strpos(definition, '{mark}') = 0 THEN
        RAISE dependent_objects_still_exist USING MESSAGE = format('The name %s is taken. Nothing was changed.', present),
            DETAIL = format('%s has the name of a view of Parley''s, and may be renamed instead', present);
    ELSIF strpos(definition, '{mark}{version}') = 0 THEN
        CREATE OR REPLACE VIEW parley.{view} AS SELECT * FROM (
{query}) {mark}{version};
    END IF;
EXCEPTION WHEN invalid_table_definition THEN
    -- A later release with the same tables has added columns, which stay.
    IF strpos(definition, '{mark}detached') > 0 THEN
        RAISE;
    END IF;
END $view$;
