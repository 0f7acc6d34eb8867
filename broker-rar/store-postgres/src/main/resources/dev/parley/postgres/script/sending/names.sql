-- The checks of the functions, here and in the files beside this one, read the catalog's projection. They repeat the
-- engine's numbers and wording. They run with their caller's rights, so on their own they give nothing.

CREATE OR REPLACE FUNCTION parley.sql_refuse(number integer, message text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE SQLSTATE 'PY100' USING MESSAGE = format('Parley error %s: %s', number, message);
END $$;

CREATE OR REPLACE FUNCTION parley.sql_quote(name text) RETURNS text LANGUAGE sql AS $$
    SELECT '[' || replace(name, ']', ']]') || ']'
$$;

CREATE OR REPLACE FUNCTION parley.sql_refuse_name(number integer, noun text, wanted text, projected text)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    alike text;
BEGIN
    IF (SELECT projected_version <> catalog_version FROM parley.broker) THEN
        PERFORM parley.sql_refuse(40005, 'The migration of this store is not finished. Start a broker on it once, or run parley-cli migrate.');
    ELSIF wanted IS NULL THEN
        PERFORM parley.sql_refuse(
            CASE noun WHEN 'service' THEN 8421 WHEN 'contract' THEN 8417 ELSE 8402 END, format('The %s is null. Give its name.', noun));
    END IF;
    EXECUTE format('SELECT min(name) FROM %s WHERE lower(name) = lower($1)', projected::regclass) INTO alike USING wanted;
    PERFORM parley.sql_refuse(number, format('There is no %s ''%s''. %s', noun, wanted, coalesce(
        'Names are case-sensitive: ''' || alike || ''' differs only in case.',
        'Check the name, or define it in META-INF/parley' || '.sql.')));
END $$;

-- The id of a message type that an application may send.
CREATE OR REPLACE FUNCTION parley.sql_message_type(wanted text) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    found_id integer := (SELECT id FROM parley.projected_message_type WHERE name = wanted);
BEGIN
    IF found_id IS NULL THEN
        PERFORM parley.sql_refuse_name(8428, 'message type', wanted, 'parley.projected_message_type');
    ELSIF found_id IN ({system types}) THEN
        PERFORM parley.sql_refuse(8431, format('Only the broker sends ''%s''. Use end_conversation.', wanted));
    END IF;
    RETURN found_id;
END $$;
