package dev.parley.it.benchmark.amqp;

import static org.awaitility.Awaitility.await;

import dev.parley.it.server.WildFly;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.util.function.LongSupplier;
import org.apache.qpid.jms.JmsConnectionFactory;

/**
 * A broker's AMQP port on loopback, and the addresses of its two queues.
 *
 * @param stored the broker's own count of the messages in both queues, with those that are not yet acknowledged
 */
public record AmqpBroker(String label, int port, String requests, String replies, LongSupplier stored) {
    public static final String USER = "bench";
    public static final String PASSWORD = "benchmark-only";

    /** With Qpid's defaults, under which a persistent send outside a transaction waits for the broker's answer. */
    Connection connect() throws JMSException {
        return new JmsConnectionFactory("amqp://127.0.0.1:" + port).createConnection(USER, PASSWORD);
    }

    /** Waits, because a client does not learn when its acknowledgements have been stored. */
    void awaitStored(long messages) {
        await(messages + " messages in the queues of " + label)
                .atMost(WildFly.PATIENCE)
                .until(stored::getAsLong, count -> count == messages);
    }
}
