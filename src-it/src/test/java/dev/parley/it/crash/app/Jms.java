package dev.parley.it.crash.app;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** Orders as JMS messages, with a group for each stream. */
final class Jms {
    static final String FACTORY = "java:/parley/JmsConnectionFactory";

    private Jms() {}

    static void send(ConnectionFactory factory, String queue, Order order) {
        try (JMSContext context = factory.createContext()) {
            context.createProducer()
                    .setProperty("JMSXGroupID", order.stream())
                    .send(context.createQueue(queue), order.toString());
        }
    }

    static Order orderIn(Message message) {
        try {
            return Order.parse(message.getBody(String.class));
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }
}
