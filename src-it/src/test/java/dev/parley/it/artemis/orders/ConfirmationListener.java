package dev.parley.it.artemis.orders;

import dev.parley.it.artemis.journal.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Has no destinationType, which the specification leaves optional. */
@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(
                        propertyName = "destinationLookup",
                        propertyValue = "java:global/jms/confirmations"))
public class ConfirmationListener implements MessageListener {
    @Override
    public void onMessage(Message message) {
        try {
            Journal.add(message.getStringProperty("subject"), message.getBody(String.class));
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
