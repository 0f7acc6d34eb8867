CREATE FUNCTION parley.log_mailbox_change(new_version bigint, ids uuid[]) RETURNS void {function} AS $$
BEGIN
    INSERT INTO parley.mailbox_change VALUES (new_version, clock_timestamp(), ARRAY(SELECT DISTINCT unnest(ids)));
END $$;

-- The rows that later versions have changed, as they are now. A row that has gone has only nulls. It is one statement,
-- and so one snapshot: a mailbox that has lapsed is never seen without its record, and taken for a closed one.
CREATE FUNCTION parley.mailbox_changes(known bigint)
RETURNS TABLE (
    version bigint, changed uuid,
    mailbox parley.mailbox, mailbox_holder parley.mailbox_holder, lapsed_mailbox parley.lapsed_mailbox)
STABLE {function} AS $$
BEGIN
    RETURN QUERY SELECT c.version, one,
        (SELECT m FROM parley.mailbox m WHERE m.id = one),
        (SELECT h FROM parley.mailbox_holder h WHERE h.id = one),
        (SELECT l FROM parley.lapsed_mailbox l WHERE l.id = one)
    FROM parley.mailbox_change c, unnest(c.ids) one WHERE c.version > known;
END $$;

-- Every node that is in contact has read a change long before it is a minute old. Any other reads all the mailboxes.
CREATE FUNCTION parley.forget_mailbox_changes() RETURNS void {function} AS $$
BEGIN
    IF pg_try_advisory_xact_lock(hashtextextended('parley.mailbox_change', 0)) THEN
        DELETE FROM parley.mailbox_change WHERE version < coalesce((
            SELECT version FROM parley.mailbox_change
            WHERE made_at BETWEEN clock_timestamp() - interval '1 min' AND clock_timestamp() ORDER BY version LIMIT 1),
            {max bigint});
    END IF;
END $$;
