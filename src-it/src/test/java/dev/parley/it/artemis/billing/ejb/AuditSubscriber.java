package dev.parley.it.artemis.billing.ejb;

import dev.parley.it.artemis.journal.Journal;
import jakarta.ejb.EJBException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.TextMessage;

/** Is a message-driven bean only by the deployment descriptors. */
public class AuditSubscriber implements MessageListener {
    @Override
    public void onMessage(Message message) {
        try {
            Journal.add(message.getJMSType(), ((TextMessage) message).getText());
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
