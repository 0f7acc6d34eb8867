package dev.parley.broker.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.jms.ParleyJmsConnectionFactory;
import dev.parley.runtime.Parley;
import dev.parley.testing.PostgresServer;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts the bytes of write-ahead log for a message that is sent in one commit and received in another. */
class LogVolumeTest {

    /** Few enough that the embedded store's log is not started afresh meanwhile. */
    private static final int MESSAGES = 100;

    private static final byte[] BODY = new byte[1024];
    private static final String DEFINITIONS = "CREATE QUEUE Orders; CREATE SERVICE Orders ON QUEUE Orders ([DEFAULT])";

    @TempDir
    Path scratch;

    @Test
    void aPlainMessageWritesNoMoreLogThanTheSameMessageOnADialog() {
        assertThat(logOf("plain", dialog -> "Orders"))
                .isPositive()
                .isLessThanOrEqualTo(logOf("dialog", dialog -> "dialog:" + dialog.handle()));
    }

    /** PostgreSQL's log also grows with time, so this counts the one record that a group's lock could add. */
    @Test
    void neitherAPlainMessageNorADialogMakesAMultiXactOnPostgres() {
        try (PostgresServer server = new PostgresServer();
                Parley parley = Parley.open(Map.of("store", server.url(), "user", PostgresServer.USER));
                BrokerSession session = parley.createSession();
                JMSContext jms = new ParleyJmsConnectionFactory(parley).createContext()) {
            parley.execute(DEFINITIONS);
            Queue orders = jms.createQueue("Orders");
            jms.createProducer().send(orders, BODY);

            assertThat(jms.createConsumer(orders).receiveBodyNoWait(byte[].class))
                    .isEqualTo(BODY);
            assertThat(server.query("SELECT mxid_age('1')")).containsExactly("0");

            session.dialog().from("Orders").to("Orders").begin().send("DEFAULT", BODY);
            for (int side = 0; side < 2; side++) {
                session.begin();
                session.receive("Orders").messages().get(0).dialog().end();
                session.commit();
            }

            await().until(() -> server.query(
                            "SELECT id FROM parley.conversation_group UNION SELECT id FROM parley.vacated_group")
                    .isEmpty());
            assertThat(server.query("SELECT mxid_age('1')")).containsExactly("0");
        }
    }

    /** Half of the messages meet an empty queue, and half wait in a backlog. */
    private long logOf(String name, Function<Dialog, String> destination) {
        Path store = scratch.resolve(name);
        try (Parley parley = Parley.open(store);
                BrokerSession session = parley.createSession();
                JMSContext jms = new ParleyJmsConnectionFactory(parley).createContext()) {
            parley.execute(DEFINITIONS);
            Queue to = jms.createQueue(destination.apply(
                    session.dialog().from("Orders").to("Orders").begin()));
            JMSConsumer consumer = jms.createConsumer(jms.createQueue("Orders"));
            IntConsumer sendAndReceive = backlog -> {
                IntStream.range(0, backlog).forEach(any -> jms.createProducer().send(to, BODY));
                IntStream.range(0, backlog)
                        .forEach(any -> assertThat(consumer.receiveBodyNoWait(byte[].class))
                                .isEqualTo(BODY));
            };
            File log = store.resolve("parley.db-wal").toFile();
            long before = log.length();

            IntStream.range(0, MESSAGES).forEach(any -> sendAndReceive.accept(1));
            sendAndReceive.accept(MESSAGES);

            return log.length() - before;
        }
    }
}
