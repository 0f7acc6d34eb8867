package dev.parley.it.artemis.mailroom;

import dev.parley.it.artemis.journal.Journal;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.TextMessage;

/** Records each text under the message's type, or else under a subject of its own. */
final class RecordingListener implements MessageListener {
    private final String subject;

    RecordingListener(String subject) {
        this.subject = subject;
    }

    @Override
    public void onMessage(Message message) {
        try {
            String type = message.getJMSType();
            Journal.add(type == null ? subject : type, ((TextMessage) message).getText());
        } catch (JMSException e) {
            throw new IllegalStateException("Cannot read " + message, e);
        }
    }
}
