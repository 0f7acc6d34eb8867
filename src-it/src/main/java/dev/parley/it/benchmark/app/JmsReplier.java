package dev.parley.it.benchmark.app;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;

/** Sends each body to the reply queue, persistently and in the delivery's transaction. */
public class JmsReplier implements MessageListener {
    private final ConnectionFactory factory = Settings.lookUp("pooledFactory", ConnectionFactory.class);
    private final Queue replies = Settings.lookUp("replies", Queue.class);
    private final Bookings bookings = new Bookings();

    @Override
    public void onMessage(Message message) {
        try (JMSContext context = factory.createContext()) {
            byte[] body = message.getBody(byte[].class);
            Tally.handled().add(body);
            bookings.add(body);
            context.createProducer()
                    .setDisableMessageID(true)
                    .setDisableMessageTimestamp(true)
                    .send(replies, body);
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }
}
