-- Call it only for a role that lacks the rights of the functions' owner. "shown" is the object as GRANT names it.
CREATE OR REPLACE FUNCTION parley.sql_require(caller name, wanted text, on_object integer, shown text)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    who record;
BEGIN
    SELECT u.id, u.name, u.connects, (
        SELECT r.allows FROM parley.projected_rule r
        WHERE r.permission = wanted AND (r.object = on_object OR r.object IS NULL) AND (r.user_id = u.id OR r.user_id IS NULL)
        ORDER BY r.precedence LIMIT 1) AS allowed
    INTO who FROM parley.projected_user u WHERE lower(u.known_as) = lower(caller::text COLLATE "default");
    IF who.connects AND who.allowed OR who.id = {dbo} THEN
        RETURN;
    ELSIF pg_has_role(caller, (SELECT n.nspowner FROM pg_namespace n JOIN pg_class c ON c.relnamespace = n.oid
            WHERE c.oid = 'parley.broker'::regclass), 'USAGE') THEN
        RETURN;
    ELSIF who.id IS NULL THEN
        PERFORM parley.sql_refuse(229, format('Role ''%s'' acts as the user of that name, and there is none. Run CREATE USER %s WITHOUT LOGIN, and GRANT %s ON %s TO %2$s.',
            caller, parley.sql_quote(caller::text), wanted, shown));
    ELSIF NOT who.connects THEN
        PERFORM parley.sql_refuse(229, format('User ''%s'' lacks CONNECT, or has been disabled or dropped. Enable or create it, or run GRANT CONNECT TO %s.',
            who.name, parley.sql_quote(who.name)));
    END IF;
    PERFORM parley.sql_refuse(229, format('User ''%s'' lacks %s on %s. Run GRANT %2$s ON %3$s TO %4$s, and revoke any DENY of it.',
        who.name, wanted, shown, parley.sql_quote(who.name)));
END $$;

-- Requires what the statements on a service's dialogs need.
CREATE OR REPLACE FUNCTION parley.sql_require_receive(caller name, service text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM parley.sql_require(caller, 'RECEIVE', q.id, 'OBJECT::' || q.quoted)
    FROM parley.projected_service s JOIN parley.projected_queue q ON q.id = s.queue WHERE s.name = service;
    IF NOT FOUND THEN
        PERFORM parley.sql_refuse_name(8423, 'service', service, 'parley.projected_service');
    END IF;
END $$;
