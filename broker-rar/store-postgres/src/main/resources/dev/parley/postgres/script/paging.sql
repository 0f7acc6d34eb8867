-- The pages of the views, in order of handle. They use only the indexes that commits need anyway, and avoid reading
-- rows that do not match. Each is STABLE, and so works in one snapshot. An empty array of services means any.

-- The next endpoints of these services. Their index is ordered by (reviewed_for, service, handle), so it is read once
-- for each service and each value of reviewed_for. There are usually one or two such values.
CREATE FUNCTION parley.handles_of(services integer[], after uuid, most integer) RETURNS SETOF uuid STABLE {function} AS $$
BEGIN
    RETURN QUERY
    WITH RECURSIVE review(id) AS (
        SELECT min(reviewed_for) FROM parley.endpoint WHERE reviewed_for >= 0
        UNION ALL
        SELECT (SELECT min(reviewed_for) FROM parley.endpoint WHERE reviewed_for > id AND reviewed_for >= 0)
        FROM review WHERE id IS NOT NULL)
    SELECT run.handle FROM review, unnest(services) s, LATERAL (
        SELECT reviewed_for, service, handle FROM parley.endpoint
        WHERE (reviewed_for, service, handle) > (id, s, after) AND reviewed_for >= 0
        ORDER BY reviewed_for, service, handle LIMIT most) run
    WHERE run.reviewed_for = id AND run.service = s
    ORDER BY run.handle LIMIT most;
END $$;

-- The next plain messages for each service and each value of reviewed_for, by which their index is ordered. The caller
-- merges them.
CREATE FUNCTION parley.plain_messages(services integer[], after uuid, most integer, only_alone boolean)
RETURNS TABLE (handle uuid, of_service integer) STABLE {function} AS $$
DECLARE
    review bigint := 0;
BEGIN
    of_service := -1;
    LOOP
        -- Steps over the runs of the services that are not wanted.
        IF services <> '{}' THEN
            of_service := coalesce((SELECT min(s) - 1 FROM unnest(services) s WHERE s > of_service), 2147483647);
        END IF;
        SELECT m.reviewed_for, m.owner INTO review, of_service FROM parley.message m
        WHERE m.reviewed_for >= 0 AND (m.reviewed_for, m.owner) > (review, of_service)
        ORDER BY m.reviewed_for, m.owner LIMIT 1;
        EXIT WHEN NOT FOUND;
        CONTINUE WHEN services <> '{}' AND of_service <> ALL (services);
        RETURN QUERY SELECT run.handle, run.owner FROM (
            SELECT m.reviewed_for, m.owner, m.handle FROM parley.message m
            WHERE m.reviewed_for >= 0 AND (m.reviewed_for, m.owner, m.handle) > (review, of_service, after)
                AND (NOT only_alone OR m.group_id = m.handle OR (m.reviewed_for, m.owner) <> (review, of_service))
            ORDER BY m.reviewed_for, m.owner, m.handle LIMIT most) run
        WHERE run.reviewed_for = review AND run.owner = of_service;
    END LOOP;
END $$;

-- The next groups that plain messages share or were moved to. It steps from group to group, so their sizes cost nothing.
CREATE FUNCTION parley.plain_groups(after uuid, most integer) RETURNS TABLE (id uuid, of_service integer) STABLE {function} AS $$
BEGIN
    SELECT group_id, owner INTO id, of_service FROM parley.message
    WHERE origin IS NOT NULL AND group_id <> handle AND group_id >= coalesce(after, {min uuid}) ORDER BY group_id LIMIT 1;
    WHILE FOUND AND most > 0 LOOP
        IF id IS DISTINCT FROM after THEN
            RETURN NEXT;
            most := most - 1;
        END IF;
        SELECT group_id, owner INTO id, of_service FROM parley.message
        WHERE origin IS NOT NULL AND group_id <> handle AND group_id > id ORDER BY group_id LIMIT 1;
    END LOOP;
END $$;

-- Scans a limited number of the services' endpoints, or without services of all messages, which is best if many match.
CREATE FUNCTION parley.handles_near(services integer[], boxes integer[], after uuid, most integer)
RETURNS uuid[] STABLE {function} AS $$
DECLARE
    tries CONSTANT integer := 20 * most;
    own uuid[];
BEGIN
    IF services = '{}' THEN
        RETURN ARRAY(SELECT DISTINCT handle FROM (
            SELECT handle FROM (SELECT handle, box FROM parley.message WHERE handle > after ORDER BY handle LIMIT tries) near
            WHERE box = ANY (boxes) LIMIT most) matches
        ORDER BY handle);
    END IF;
    own := ARRAY(SELECT parley.handles_of(services, after, tries));
    RETURN ARRAY(SELECT handle FROM (
        (SELECT near.handle FROM unnest(own) WITH ORDINALITY near(handle, place), LATERAL (
            SELECT FROM parley.message m WHERE m.handle = near.handle AND m.box = ANY (boxes) LIMIT 1) any_message
        ORDER BY place LIMIT most)
        UNION ALL
        SELECT handle FROM parley.plain_messages(services, after, most, false) WHERE boxes && '{0,4}') matches
    -- Past the last endpoint that was tried, a plain message could overtake one that matches.
    WHERE own[tries] IS NULL OR handle <= own[tries] ORDER BY handle LIMIT most);
END $$;

-- The handles of the messages that match, in no order. A null limit means all.
CREATE FUNCTION parley.matching_handles(services integer[], boxes integer[], most integer)
RETURNS SETOF uuid STABLE {function} AS $$
BEGIN
    RETURN QUERY SELECT handle
    FROM (SELECT s AS low, s AS high FROM unnest(services) s UNION ALL SELECT 0, 2147483647 WHERE services = '{}') wanted,
        LATERAL (
            (SELECT handle FROM parley.message WHERE 0 = ANY (boxes) AND service BETWEEN low AND high
                ORDER BY service, priority, group_id OFFSET 0)
            UNION ALL
            SELECT handle FROM unnest(boxes) b, LATERAL (
                SELECT handle FROM parley.message WHERE service IS NULL AND box = b AND owner BETWEEN low AND high
                ORDER BY owner, enqueued_at OFFSET 0) aside) found
    LIMIT most;
END $$;

-- Reads the index entries of all the messages that match, which is best if few do.
CREATE FUNCTION parley.handles_anywhere(services integer[], boxes integer[], after uuid, most integer)
RETURNS uuid[] STABLE {function} AS $$
BEGIN
    RETURN ARRAY(SELECT DISTINCT handle FROM (
        SELECT handle FROM parley.matching_handles(services, boxes, NULL) handle
        WHERE handle > after ORDER BY handle LIMIT most) matches
    ORDER BY handle);
END $$;

-- The keys of the next messages of a page. The boxes are in order.
CREATE FUNCTION parley.places(
    services integer[], boxes integer[], at_handle uuid, at_box integer, at_sequence bigint, most integer)
RETURNS TABLE (of_handle uuid, in_box integer, number bigint) STABLE {function} AS $$
DECLARE
    handles uuid[] := ARRAY[at_handle];
    -- A scan is tried once, and only if more messages match than the page takes.
    scan boolean := (SELECT count(*) FROM parley.matching_handles(services, boxes, most + 1)) > most;
    member uuid;
    got integer;
BEGIN
    LOOP
        FOREACH member IN ARRAY handles LOOP
            -- A race can leave a message whose endpoint is deleted.
            CONTINUE WHEN NOT EXISTS (
                SELECT FROM parley.side WHERE handle = member AND (services = '{}' OR service + 0 = ANY (services)));
            FOREACH in_box IN ARRAY boxes LOOP
                CONTINUE WHEN member = at_handle AND in_box < at_box;
                RETURN QUERY SELECT handle, box, sequence FROM parley.message
                    WHERE handle = member AND box = in_box
                        AND sequence > CASE WHEN member = at_handle AND in_box = at_box THEN at_sequence ELSE -{max bigint} END
                    ORDER BY sequence LIMIT most;
                GET DIAGNOSTICS got = ROW_COUNT;
                most := most - got;
                IF most = 0 THEN
                    RETURN;
                END IF;
            END LOOP;
        END LOOP;
        handles := CASE WHEN scan THEN parley.handles_near(services, boxes, member, most) ELSE '{}' END;
        scan := false;
        IF handles = '{}' THEN
            handles := parley.handles_anywhere(services, boxes, member, most);
            EXIT WHEN handles = '{}';
        END IF;
    END LOOP;
END $$;
