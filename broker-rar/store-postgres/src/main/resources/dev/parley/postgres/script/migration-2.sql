-- The functions of format 1 had no suffix. Each is replaced by one that raises an error, which shuts out the older
-- nodes.
DO $migration$
DECLARE
    signature text;
BEGIN
    FOREACH signature IN ARRAY ARRAY[
        'add_endpoints(uuid[],uuid[],uuid[],uuid[],int8[],int[],int[],int[],bool[],text[],text[],bool[],text[],int8[],int8[],int8[],int8[],int8[],int8[],int8[])',
        'add_groups(uuid[])', 'charge(uuid[],int8[],int8[],int,int8,text)', 'chores(text,int8,int8,uuid,int)',
        'claim(int[],int8[],int[],uuid[],int8,int,int8,int,int)', 'cluster_id()', 'drop_empty_groups(uuid[])',
        'fold_tallies()', 'handles_anywhere(int[],int[],uuid,int)', 'handles_near(int[],int[],uuid,int)',
        'handles_of(int[],uuid,int)', 'heads()', 'hide_groups(uuid[])',
        'hop(uuid,int8,int8,int8,int8,int8,uuid,int8,text,text,text,int8,bytea,bytea)',
        'letters(uuid,int,int8,int8,int8)', 'lock_any_group(int[],int[],uuid[],uuid[],int)',
        'lock_best_group(int[],int8[],int[],uuid[],uuid[],int8)', 'lock_group(uuid,int8)', 'make_home()',
        'messages(uuid,int,int8,int8,int,int8)', 'move_endpoints(uuid[],uuid[])',
        'places(int[],int[],uuid,int,int8,int)',
        'put_messages(uuid[],int[],int8[],text[],text[],text[],int8[],bytea[],bytea[])', 'random_group(int,int)',
        'refuse_lost_lock(uuid)', 'refuse_settings()', 'remove_endpoints(uuid[],int8[],int8[])',
        'retain_messages(uuid[],int[],int8[],int8[])', 'services_with_messages()', 'show_groups(uuid[])',
        'take_messages(uuid[],int[],int8[],int8[])', 'tallies()', 'tidy(int,int,uuid,uuid)', 'try_lock(uuid)',
        'try_lock_dialog(uuid)',
        'update_endpoints(uuid[],int8[],int8[],text[],int8[],int8[],int8[],int8[],int8[],int8[],int8[])',
        'vouch(text,uuid)', 'waiting(int[],int8,int)', 'waiting_after(int,int,uuid,int)',
        'waiting_dialogs(int,uuid,int[],int)', 'write_notes(uuid[],text[],bool[],bool[],bytea[],bytea[])']
    LOOP
        EXECUTE 'DROP FUNCTION IF EXISTS parley.' || signature;
        -- A receive names these columns. Without them it would not reach the refusal, and its node would advise a restore.
        -- Any row type will do, as no row is returned.
        EXECUTE 'CREATE FUNCTION parley.' || signature || ' RETURNS '
            || CASE WHEN split_part(signature, '(', 1) IN ('claim', 'try_lock_dialog', 'waiting')
                THEN 'TABLE (dialog parley.broker, letter parley.broker, others_wait bool, busy_group uuid)'
                ELSE 'void' END
            || $refusal$ LANGUAGE plpgsql AS $$
            BEGIN
                RAISE SQLSTATE 'PY002' USING MESSAGE =
                    'A newer Parley has migrated it from format 1. Nothing is lost. Upgrade this server.';
            END $$ $refusal$;
    END LOOP;
END $migration$;

DROP VIEW IF EXISTS parley.dialog;
DROP TYPE IF EXISTS parley.letter;

ALTER TABLE parley.broker ADD COLUMN converted_to integer NOT NULL DEFAULT 1;
ALTER TABLE parley.broker ALTER COLUMN converted_to DROP DEFAULT;
ALTER TABLE parley.home ADD COLUMN database_id oid;
ALTER TABLE parley.message ADD COLUMN deliveries integer NOT NULL DEFAULT 0;
ALTER TABLE parley.broker ADD COLUMN mailbox_version bigint NOT NULL DEFAULT 0;

-- Format 1 gave a plain message an endpoint with no far handle.
ALTER TABLE parley.message ADD COLUMN reviewed_for integer, ADD COLUMN origin text, ADD COLUMN deliver_at bigint,
    ADD COLUMN expires_at bigint, ADD COLUMN due_at bigint;
ANALYZE parley.endpoint, parley.message;
WITH plain AS (DELETE FROM parley.endpoint WHERE far_handle = {min uuid} RETURNING *)
UPDATE parley.message m SET origin = e.far_service, group_id = e.group_id, deliver_at = nullif(e.timer_at, {max bigint}),
    expires_at = nullif(e.expires_at, {max bigint}), due_at = nullif(e.due_at, {max bigint}), reviewed_for = e.reviewed_for
FROM plain e WHERE m.handle = e.handle;

DROP INDEX parley.stand_in;

{tables-2.sql}

-- The next start moves the notes into the new tables, so those get the same grants as the table of notes.
DO $migration$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT format('GRANT %s ON %s TO %s', string_agg(privilege_type, ', '),
            'parley.group_state, parley.notification_state, parley.parked_group, parley.set_aside,'
            ' parley.closing_endpoint, parley.remote_endpoint, parley.close_marker, parley.delivery_attempt,'
            ' parley.running_node, parley.unclean_stop, parley.forced_branch, parley.queue_reader,'
            ' parley.broker_lease, parley.mailbox, parley.mailbox_holder, parley.lapsed_mailbox, parley.mailbox_change,'
            ' parley.vacated_group, parley.post_request, parley.dialog_request, parley.projected_queue,'
            ' parley.projected_service, parley.projected_contract, parley.projected_message_type,'
            ' parley.projected_acceptance, parley.projected_allowance, parley.projected_limit, parley.projected_user,'
            ' parley.outbox_receipt, parley.projected_rule, parley.projected_poster, parley.deduplication_key,'
            ' parley.contested_post, parley.awaited_reply, parley.repair_log',
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
        FROM pg_class, aclexplode(relacl) WHERE oid = 'parley.note'::regclass AND grantee <> relowner GROUP BY grantee
    LOOP
        EXECUTE statement;
    END LOOP;
END $migration$;
