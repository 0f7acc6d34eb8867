package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.admin.QueueMonitor;
import dev.parley.jms.provider.ListenerOptions;
import dev.parley.jms.provider.ListenerSource;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.session.GroupDelivery;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** MAX_QUEUE_READERS counts the readers of all kinds of listener on a queue together. */
class ReaderLimitTest extends JmsTest {

    private final List<String> events = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> release = new CompletableFuture<>();

    @BeforeEach
    void defineQueues() throws IOException {
        defineServices();
        broker.definitions().execute("""
                ALTER QUEUE ServerQueue WITH ACTIVATION (MAX_QUEUE_READERS = 1);
                CREATE QUEUE Unlimited;
                """);
    }

    @AfterEach
    void releaseTheListener() {
        release.complete(true);
    }

    @ParameterizedTest(name = "JMS service first on {0}, JMS listener first: {1}")
    @CsvSource({"ServerQueue, false", "ServerQueue, true", "Unlimited, false", "Unlimited, true"})
    void aJmsListenerAndADialogListenerShareTheLimitOfTheQueueThatTheyAreOnNow(String firstQueue, boolean jmsFirst)
            throws JMSException {
        broker.definitions().execute("CREATE SERVICE orders ON QUEUE " + firstQueue + " ([DEFAULT])");
        listen();
        broker.definitions().execute("ALTER SERVICE orders ON QUEUE ServerQueue");
        String first = jmsFirst ? "jms" : "dialog";
        String second = jmsFirst ? "dialog" : "jms";

        sendAs(first);
        await().until(() -> !events.isEmpty());
        sendAs(second);
        awaitTwoSweeps();
        assertThat(events).containsExactly(first + " begins");

        release.complete(true);
        await().until(() -> events.size() == 4);
        assertThat(events).containsExactly(first + " begins", first + " ends", second + " begins", second + " ends");
    }

    @Test
    void aServiceThatIsMovedAwayNoLongerCountsOnItsFormerQueue() throws JMSException {
        broker.definitions().execute("CREATE SERVICE orders ON QUEUE ServerQueue ([DEFAULT])");
        listen();
        broker.definitions().execute("ALTER SERVICE orders ON QUEUE Unlimited");

        sendAs("jms");
        await().until(() -> !events.isEmpty());
        sendAs("dialog");

        await().untilAsserted(() -> assertThat(events).containsExactly("jms begins", "dialog begins"));
        assertThat(broker.engine().views().queueMonitors())
                .extracting(QueueMonitor::queue)
                .contains("[dbo].[Unlimited]");
    }

    private void listen() throws JMSException {
        ListenerSource source = keep(new ListenerSource(
                new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new),
                ListenerOptions.parse(Map.of("destination", "orders")),
                JmsOptions.resolve(Map.of()),
                null));
        keep(broker.activate(
                source.source(),
                4,
                connection -> delivery -> source.deliver((GroupDelivery) delivery, message -> work("jms"))));
        keep(broker.activate(
                ActivationOptions.parse(Map.of("queue", "ServerQueue", "contracts", "Talk")),
                connection -> delivery -> work("dialog")));
    }

    private void work(String listener) {
        events.add(listener + " begins");
        release.join();
        events.add(listener + " ends");
    }

    private void sendAs(String kind) {
        if (kind.equals("jms")) {
            send(ORDERS, "a");
        } else {
            nativeSession()
                    .dialog()
                    .from("Client")
                    .to("Server")
                    .on("Talk")
                    .begin()
                    .send("Request", "a");
        }
    }

    /** Each sweep wakes the listeners that have messages, and a timer that has fired shows that one has run. */
    private void awaitTwoSweeps() {
        BrokerSession session = nativeSession();
        for (int sweep = 0; sweep < 2; sweep++) {
            session.dialog().from("Client").to("Server").on("Talk").begin().setTimer(Duration.ZERO);
            assertThat(session.receive("ClientQueue")
                            .waitUpTo(Duration.ofMillis(PATIENCE))
                            .messages())
                    .hasSize(1);
        }
    }
}
