package dev.parley.it.artemis.billing.ejb;

import dev.parley.it.artemis.journal.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.TextMessage;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Has one session, so it records the lines in order. Its destination is a relative JNDI name. */
@ResourceAdapter("activemq-ra")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "queue/audit"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "acknowledgeMode", propertyValue = "Auto-acknowledge"),
            @ActivationConfigProperty(propertyName = "maxSession", propertyValue = "1")
        })
public class AuditListener implements MessageListener {
    @Override
    public void onMessage(Message message) {
        try {
            Journal.add(message.getJMSType(), ((TextMessage) message).getText());
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
