-- The bytes that the headers take in an envelope. JsonHeaders reads them by the same rules.
CREATE OR REPLACE FUNCTION parley.sql_header_bytes(headers jsonb) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    header record;
    number numeric;
    bytes bigint := 0;
BEGIN
    IF jsonb_typeof(headers) <> 'object' THEN
        PERFORM parley.sql_refuse(8402, 'The headers are not a JSON object. Give one, such as {"region": "north"}.');
    END IF;
    FOR header IN SELECT key, jsonb_typeof(value) AS kind, value #>> '{}' AS text FROM jsonb_each(headers) LOOP
        IF header.key = '' THEN
            PERFORM parley.sql_refuse(8402, 'A header needs a name; this one is empty.');
        ELSIF header.kind IN ('object', 'array') THEN
            PERFORM parley.sql_refuse(8402, format('Header ''%s'' is an object or an array. Use a string, a number or a boolean.', header.key));
        ELSIF header.kind = 'number' THEN
            number := header.text::numeric;
            IF length(header.text) > 300 OR scale(number) = 0 AND number NOT BETWEEN - {max bigint} - 1 AND {max bigint} THEN
                PERFORM parley.sql_refuse(8402, format('Header ''%s'' is too large a number. Give it as a string.', header.key));
            END IF;
        END IF;
        CONTINUE WHEN header.kind = 'null';
        bytes := bytes + 5 + octet_length(header.key) + CASE
            WHEN header.kind = 'string' THEN 5 + octet_length(header.text)
            WHEN header.kind = 'boolean' THEN 2
            WHEN scale(number) = 0 AND number BETWEEN -2147483648 AND 2147483647 THEN 5
            ELSE 9 END;
    END LOOP;
    RETURN bytes;
END $$;

-- Checks a message against the limits, and returns the size with which it counts in a quota.
CREATE OR REPLACE FUNCTION parley.sql_size(type text, body bytea, headers jsonb, group_key text, most integer)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    envelope bigint := 1 + coalesce(10 + octet_length('{group header}' || group_key), 0);
BEGIN
    IF headers IS NOT NULL THEN
        envelope := envelope + parley.sql_header_bytes(headers);
    END IF;
    IF body IS NULL THEN
        PERFORM parley.sql_refuse(8433, format('The body of a ''%s'' message is null. To send none, give an empty one.', type));
    ELSIF octet_length(body) > most THEN
        PERFORM parley.sql_refuse(8459, format('The body of a ''%s'' message has %s bytes, and the limit is %s. %s',
            type, octet_length(body)::text, most::text, CASE WHEN octet_length(body) > {largest body}
                THEN 'This store cannot read back more than {largest body}. Send it in parts.'
                ELSE 'Send it in parts, or raise parley' || '.maxBodySize.' END));
    ELSIF envelope > {largest envelope} THEN
        PERFORM parley.sql_refuse(8459, format('The headers of a ''%s'' message take %s bytes, and the limit is {largest envelope}. Put large values in the body.',
            type, envelope::text));
    END IF;
    RETURN envelope + octet_length(body);
END $$;
