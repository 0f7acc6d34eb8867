package dev.parley.it.postgres;

import static dev.parley.it.postgres.Node.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.postgres.app.ControlServlet;
import dev.parley.it.postgres.app.EchoListener;
import java.util.stream.Stream;

/** Follows the load that {@link EchoListener} makes, through its rows. */
record EchoLoad(CommittedTasks committed) {
    private static final int PROGRESS = 40;

    /** Waits until each of these nodes has committed a good many more messages. */
    void awaitDeliveriesOn(Node... nodes) {
        Stream.of(nodes).forEach(node -> awaitMore("node = '" + node.name + "'"));
    }

    void awaitMore(String condition) {
        String rows = "handled WHERE " + condition;
        int before = count(rows);
        patiently().alias("more of " + rows).until(() -> count(rows) >= before + PROGRESS);
    }

    int count(String rows) {
        return Integer.parseInt(
                committed.postgres().query("SELECT count(*) FROM " + rows).get(0));
    }

    /** Lets the messages in flight run out, and checks the whole history. */
    void finishAndCheck(int contracts) {
        committed.postgres().execute("INSERT INTO stop_signal DEFAULT VALUES");
        patiently().untilAsserted(() -> {
            assertThat(count(committed.schema() + ".message"))
                    .as("waiting messages")
                    .isZero();
            assertThat(committed.prepared()).isEmpty();
        });
        assertThat(count("(SELECT DISTINCT conversation, initiator FROM handled) ends"))
                .isEqualTo(2 * contracts * ControlServlet.GROUPS * ControlServlet.DIALOGS_PER_GROUP);
        assertNone("messages repeated, missed or out of order", """
                SELECT *, row_number() OVER (PARTITION BY conversation, initiator ORDER BY began) - 1 AS due FROM handled""", "number <> due");
        assertNone(
                "dialogs whose last messages were lost",
                """
                SELECT conversation, count(*) FILTER (WHERE initiator) AS returned, count(*) FILTER (WHERE NOT initiator) AS received,
                    %d + count(*) FILTER (WHERE initiator AND answered) AS sent
                FROM handled GROUP BY conversation""".formatted(EchoListener.IN_FLIGHT),
                "sent <> received OR received <> returned");
        assertNone("groups with two owners at a time", """
                SELECT *, lag(ended) OVER (PARTITION BY group_id ORDER BY began) AS free FROM handled""", "began < free");
        assertNone("messages with failures counted against them", "SELECT * FROM handled", "attempt <> 1");
    }

    private void assertNone(String what, String rows, String condition) {
        assertThat(committed
                        .postgres()
                        .query("SELECT found::text FROM (" + rows + ") found WHERE " + condition + " LIMIT 10"))
                .as(what)
                .isEmpty();
    }
}
