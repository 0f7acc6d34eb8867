-- No key, so that work which is done twice shows as two rows.
CREATE TABLE entries (name text, step text);

-- The transactions that HoldingDataSource holds, by the entry that each writes.
CREATE TABLE holds (name text, step text, point text);

-- How long a slow delivery takes. It is long enough for requests to pile up.
CREATE TABLE delays AS SELECT 3 AS seconds;

CREATE FUNCTION at_prepare() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.name LIKE 'vetoed%' THEN
        RAISE check_violation;
    ELSIF NEW.name LIKE 'slow%' AND NEW.step = 'handled' THEN
        PERFORM pg_sleep(seconds) FROM delays;
    END IF;
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER at_prepare AFTER INSERT ON entries DEFERRABLE INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION at_prepare();
