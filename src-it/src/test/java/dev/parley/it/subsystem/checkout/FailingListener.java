package dev.parley.it.subsystem.checkout;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps each text, or fails with an exception that quotes it. */
public abstract class FailingListener implements MessageListener {
    static final List<String> HANDLED = new CopyOnWriteArrayList<>();

    static volatile boolean broken;

    @Override
    public void onMessage(Message message) {
        try {
            String text = message.getBody(String.class);
            if (broken) {
                throw new IllegalStateException("Cannot handle " + text);
            }
            HANDLED.add(text);
        } catch (JMSException e) {
            throw new IllegalStateException("Cannot read " + message, e);
        }
    }
}
