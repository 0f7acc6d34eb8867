package dev.parley.jms;

import static dev.parley.jms.JmsTest.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.jms.support.JmsErrors;
import dev.parley.testing.PostgresServer;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class FullPoolTest {
    private static final Queue SHIPPED = new ParleyQueue("shipped");
    private static final int LISTENERS = 40;

    /** The first listeners are busy for longer than the others wait for a connection. */
    private static final Duration FIRST_WORK = Duration.ofSeconds(12);

    @Test
    void moreListenersThanConnectionsEachForwardTheirMessageAtTheFirstAttempt() throws JMSException {
        List<String> orders =
                IntStream.range(0, 2 * LISTENERS).mapToObj(String::valueOf).toList();
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        List<JMSException> reported = new CopyOnWriteArrayList<>();
        try (ParleyJmsConnectionFactory factory = new ParleyJmsConnectionFactory(Map.of(
                        "store",
                        PostgresServer.common().url(),
                        "user",
                        PostgresServer.USER,
                        "schema",
                        PostgresServer.newSchemaName(),
                        "maxConnections",
                        "32"));
                JMSContext context = factory.createContext();
                Connection connection = factory.createConnection()) {
            orders.forEach(order -> context.createProducer().send(ORDERS, order));
            connection.setExceptionListener(reported::add);
            CompletableFuture<Void> released = new CompletableFuture<>();
            for (int i = 0; i < LISTENERS; i++) {
                Session session = connection.createSession();
                MessageProducer producer = session.createProducer(SHIPPED);
                session.createConsumer(ORDERS)
                        .setMessageListener(order -> JmsErrors.runUnchecked(() -> {
                            released.join();
                            int attempt = order.getIntProperty("JMSXDeliveryCount");
                            producer.send(order);
                            attempts.add(attempt);
                        }));
            }
            released.completeOnTimeout(null, FIRST_WORK.toSeconds(), TimeUnit.SECONDS);
            connection.start();

            await().atMost(Duration.ofSeconds(60)).until(() -> attempts.size() >= orders.size());
            assertThat(attempts).containsOnly(1);
            assertThat(reported).isEmpty();
            assertThat(JmsTest.drain(context.createConsumer(SHIPPED))).containsExactlyInAnyOrderElementsOf(orders);
        }
    }
}
