package dev.parley.it.benchmark.app;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** A JMS listener that counts its messages and sends no reply. */
public class JmsSink implements MessageListener {
    @Override
    public void onMessage(Message message) {
        try {
            Tally.handled().add(message.getBody(byte[].class));
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }
}
