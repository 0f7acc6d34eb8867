-- The functions that take a body of type {type}.
CREATE OR REPLACE FUNCTION parley.send(
    handle uuid, message_type text, body {type}, headers jsonb = NULL, caller parley.caller = current_user)
RETURNS void {as owner} AS $$
BEGIN
    {check schema}
    PERFORM parley.sql_send(caller, handle, message_type, {bytes}, {is text}, headers);
END $$;

CREATE OR REPLACE FUNCTION parley.post(
    to_service text, body {type}, message_type text = 'DEFAULT', group_key text = NULL, headers jsonb = NULL,
    caller parley.caller = current_user)
RETURNS void {as owner} AS $$
DECLARE
    done boolean;
BEGIN
    {check schema}
    done := parley.sql_post(caller, to_service, message_type, {bytes}, {is text}, group_key, headers);
END $$;
