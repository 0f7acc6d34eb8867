package dev.parley.it.artemis.orders;

import dev.parley.it.artemis.journal.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Has the default number of sessions, so only the message group keeps a job's steps in order. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:global/jms/steps"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue")
        })
public class StepListener implements MessageListener {
    @Override
    public void onMessage(Message message) {
        try {
            Journal.add("job-" + message.getStringProperty("JMSXGroupID"), message.getBody(String.class));
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
