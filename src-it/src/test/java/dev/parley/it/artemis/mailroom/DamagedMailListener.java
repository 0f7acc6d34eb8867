package dev.parley.it.artemis.mailroom;

import dev.parley.it.artemis.journal.Journal;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Session;

/** Rolls back every delivery. */
final class DamagedMailListener implements MessageListener {
    private final Session session;

    DamagedMailListener(Session session) {
        this.session = session;
    }

    @Override
    public void onMessage(Message message) {
        try {
            Journal.add("damaged", "delivery " + message.getIntProperty("JMSXDeliveryCount"));
            session.rollback();
        } catch (JMSException e) {
            throw new IllegalStateException("Cannot give back " + message, e);
        }
    }
}
