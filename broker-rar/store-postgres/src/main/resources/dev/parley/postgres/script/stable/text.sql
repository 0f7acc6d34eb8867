-- Null for what PostgreSQL's text cannot hold: bytes that are not UTF-8, and the character NUL.
CREATE OR REPLACE FUNCTION parley.sql_text(body bytea) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
    RETURN pg_catalog.convert_from(body, 'UTF8');
EXCEPTION WHEN character_not_in_repertoire THEN
    RETURN NULL;
END $$;

-- The reader of a view calls its functions with its own rights.
GRANT EXECUTE ON FUNCTION parley.sql_text(bytea) TO PUBLIC;
