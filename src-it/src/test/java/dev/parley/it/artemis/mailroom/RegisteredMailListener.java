package dev.parley.it.artemis.mailroom;

import dev.parley.it.artemis.journal.Journal;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;

/** Asks for each message a second time, and acknowledges it then. */
final class RegisteredMailListener implements MessageListener {
    private final Session session;

    RegisteredMailListener(Session session) {
        this.session = session;
    }

    @Override
    public void onMessage(Message message) {
        try {
            String text = ((TextMessage) message).getText();
            if (message.getJMSRedelivered()) {
                message.acknowledge();
                Journal.add("registered", text + " acknowledged");
            } else {
                Journal.add("registered", text + " recovered");
                session.recover();
            }
        } catch (JMSException e) {
            throw new IllegalStateException("Cannot sign for " + message, e);
        }
    }
}
