package dev.parley.it.artemis.orders;

import dev.parley.it.artemis.journal.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Records notices in the order of their arrival. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/queue/notices"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "maxSession", propertyValue = "1")
        })
public class NoticeListener implements MessageListener {
    @Override
    public void onMessage(Message message) {
        try {
            String subject = message.propertyExists("subject") ? message.getStringProperty("subject") : "general";
            Journal.add(subject, message.getBody(String.class));
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
