package dev.parley.postgres.script;

import static java.util.stream.Collectors.joining;

import dev.parley.engine.mailbox.Mailbox;
import java.util.List;

/**
 * The scripts of the views for DBAs, whose queries are in the folder {@code stable}. Their names and columns are
 * documented, so a release may only add columns, at the end. They use nothing that has a suffix.
 *
 * <p>Each reads its tables through a UNION ALL, an outer join or a subquery in an expression, so no row can be written or
 * locked through it. The planner uses the indexes of a union's branch for a join only if the branch has one table and no
 * WHERE. So such a branch gives its condition as the column {@code shown}.
 */
public final class StableViews {

    /** Each may read those before it. */
    public static final List<String> NAMES = List.of(
            "service_queues", "conversation_endpoints", "queue_messages", "transmission_queue", "pending_requests");

    private static final String MARK = "parley_stable_";

    // The lowest bit of an envelope's first byte means text in UTF-8.
    private static final String BODY_AND_TEXT = """
            nullif(m.body, '') AS message_body, CASE WHEN m.envelope = '' THEN NULL
                    WHEN get_byte(m.envelope, 0) & 1 = 1 THEN parley.sql_text(m.body) END AS message_text""";

    // As in PlainMessage.asEndpoint.
    private static final String REST_OF_A_PLAIN_SIDE = """
            'DISCONNECTED_INBOUND', coalesce((SELECT p.name FROM parley.projected_service p WHERE p.id = m.owner),
                        (SELECT b.name FROM parley.mailbox b WHERE b.service = m.owner LIMIT 1)),
                    'DEFAULT', origin, NULL, priority, {time expires_at}, deliver_at, 0::bigint, 0::bigint
                FROM parley.message m""";

    /** A time from the year 10000 on counts as never. A JMS time to live can end later than any timestamp. */
    private static final String TIME = "CASE WHEN $1 < 253402300800000 THEN to_timestamp($1 / 1000.0) END";

    private StableViews() {}

    /** The statement that frees the tables of the views, for a migration. {@link #script} must follow in its transaction. */
    public static String detachment() {
        String views = NAMES.stream().map("to_regclass('parley.%s')"::formatted).collect(joining(", "));
        return Scripts.read("stable/detach.sql").replace("{views}", views).replace("{mark}", MARK);
    }

    static String script() {
        return Scripts.read("stable/text.sql") + "\n"
                + NAMES.stream().map(StableViews::installation).collect(joining("\n"));
    }

    private static String installation(String view) {
        String query = query(view);
        return Scripts.read("stable/install.sql")
                .replace("{view}", view)
                .replace("{mark}", MARK)
                .replace("{version}", Routines.digest(query))
                .replace("{query}", query);
    }

    private static String query(String view) {

        return Scripts.read("stable/" + view + ".sql")
                .replace("{body and text}", BODY_AND_TEXT)
                .replace("{rest of a plain side}", REST_OF_A_PLAIN_SIDE)
                .replace("{its remote row}", "FROM parley.remote_endpoint r WHERE r.id = e.handle")
                .replace(
                        "{is parked}",
                        "EXISTS (SELECT FROM parley.parked_group g WHERE g.id = coalesce(e.group_id, m.group_id) OFFSET 0)")
                .replace("{mailbox queue id}", String.valueOf(Mailbox.QUEUE_ID))
                .replace("{mailbox schema}", Mailbox.QUEUE_SCHEMA)
                .replace("{mailbox queue}", Mailbox.QUEUE_NAME)
                .replaceAll("\\{time ([\\w.]+)}", TIME);
    }
}
