package dev.parley.engine.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.testing.Allocation;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.TextSamples;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A query reads the bodies that it returns or looks at, and no others. */
class QueryBodiesTest extends BrokerTest {
    private static final int MESSAGES = 24;
    private static final int SIZE = 256 << 10;
    private static final String NUMBER = "CAST(CAST(message_body AS BINARY(1)) AS INT)";

    @Test
    void inAQueue() {
        fill(client());

        assertReadsFew("ServerQueue");
    }

    @Test
    void inTheTransmissionQueue() {
        fill(session.dialog().from("Client").to("Nowhere").on("Talk").begin());

        assertReadsFew("sys.transmission_queue");
    }

    @Test
    void amongThoseSetAside() {
        Dialog refused = session.dialog().from("Client").to("Later").on("Talk").begin();
        fill(refused);
        refused.end();
        execute("CREATE SERVICE Later ON QUEUE ServerQueue");
        await().until(() -> run("SELECT COUNT(*) FROM parley.skipped_messages").equals(List.of("24")));

        assertReadsFew("parley.skipped_messages");
    }

    private void assertReadsFew(String table) {
        String last = " ORDER BY message_sequence_number DESC";
        assertGives("SELECT TOP (1) " + NUMBER + " FROM " + table + last, "23");
        assertGives(
                "SELECT TOP (1) " + NUMBER + " FROM (SELECT * FROM " + table + " UNION ALL SELECT * FROM " + table
                        + ") t" + last,
                "23");
        assertGives(
                "WITH t AS (SELECT message_body, message_sequence_number FROM " + table + ") SELECT TOP 1 " + NUMBER
                        + " FROM t" + last,
                "23");
        assertGives(
                "DECLARE @b VARBINARY(MAX); SELECT TOP (1) @b = message_body FROM " + table + last
                        + "; SELECT DATALENGTH(@b)",
                "" + SIZE);
        assertGives("SELECT " + NUMBER + " FROM " + table + " WHERE message_sequence_number = 7", "7");
        assertGives("SELECT COUNT(*) FROM (SELECT * FROM " + table + ") t WHERE message_body IS NOT NULL", "24");
        assertGives(
                "SELECT SUM(DATALENGTH(t.message_body)) FROM " + table + " t GROUP BY message_type_name",
                "" + MESSAGES * SIZE);
        assertGives("SELECT DISTINCT DATALENGTH(message_body) FROM " + table, "" + SIZE);
        assertGives(
                "SELECT TOP (1) " + NUMBER + " FROM sys.service_message_types y JOIN " + table
                        + " t ON t.message_type_name = y.name" + last,
                "23");
        assertThat(run("SELECT COUNT(DISTINCT message_body) FROM " + table + " WHERE " + NUMBER + " < 5"))
                .containsExactly("5");
    }

    private void assertGives(String query, String value) {
        assertThat(run(query)).as(query).containsExactly(value);
        assertThat(Allocation.of(() -> run(query))).as(query).isLessThan(MESSAGES * SIZE / 2);
    }

    private List<String> run(String script) {
        return TextSamples.run(broker.engine(), script);
    }

    private static void fill(Dialog dialog) {
        for (int number = 0; number < MESSAGES; number++) {
            byte[] body = new byte[SIZE];
            Arrays.fill(body, (byte) number);
            dialog.send(OutgoingMessage.of("Request", body));
        }
    }
}
