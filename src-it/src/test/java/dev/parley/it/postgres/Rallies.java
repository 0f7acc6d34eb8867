package dev.parley.it.postgres;

import static dev.parley.it.postgres.Node.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.postgres.app.Desk;
import dev.parley.it.postgres.app.Player;
import java.util.stream.Stream;

/** Follows the load that {@link Player} makes, through its rows. */
record Rallies(Books books) {
    private static final int PROGRESS = 40;

    /** Waits until each of these nodes has committed a good many more messages. */
    void awaitPlay(Node... nodes) {
        Stream.of(nodes).forEach(node -> awaitMore("node = '" + node.name + "'"));
    }

    void awaitMore(String condition) {
        String rows = "stroke WHERE " + condition;
        int before = count(rows);
        patiently().alias("more of " + rows).until(() -> count(rows) >= before + PROGRESS);
    }

    int count(String rows) {
        return Integer.parseInt(
                books.postgres().query("SELECT count(*) FROM " + rows).get(0));
    }

    /** Lets the messages in flight run out, and checks the whole history. */
    void finishAndCheck(int contracts) {
        books.postgres().execute("INSERT INTO whistle DEFAULT VALUES");
        patiently().untilAsserted(() -> {
            assertThat(count(books.schema() + ".message"))
                    .as("waiting messages")
                    .isZero();
            assertThat(books.prepared()).isEmpty();
        });
        assertThat(count("(SELECT DISTINCT conversation, initiator FROM stroke) ends"))
                .isEqualTo(2 * contracts * Desk.GROUPS * Desk.DIALOGS_PER_GROUP);
        assertNone("messages repeated, missed or out of order", """
                SELECT *, row_number() OVER (PARTITION BY conversation, initiator ORDER BY began) - 1 AS due FROM stroke""", "number <> due");
        assertNone(
                "dialogs whose last messages were lost",
                """
                SELECT conversation, count(*) FILTER (WHERE initiator) AS returned, count(*) FILTER (WHERE NOT initiator) AS received,
                    %d + count(*) FILTER (WHERE initiator AND answered) AS sent
                FROM stroke GROUP BY conversation""".formatted(Player.IN_FLIGHT),
                "sent <> received OR received <> returned");
        assertNone("groups with two owners at a time", """
                SELECT *, lag(ended) OVER (PARTITION BY group_id ORDER BY began) AS free FROM stroke""", "began < free");
        assertNone("messages with failures counted against them", "SELECT * FROM stroke", "attempt <> 1");
    }

    private void assertNone(String what, String rows, String condition) {
        assertThat(books.postgres()
                        .query("SELECT found::text FROM (" + rows + ") found WHERE " + condition + " LIMIT 10"))
                .as(what)
                .isEmpty();
    }
}
