package dev.parley.it.artemis.returns;

import dev.parley.it.artemis.journal.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Names a pooled factory of the configuration as its adapter. */
@ResourceAdapter("returns-ra")
@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/returns"))
public class ReturnListener implements MessageListener {
    @Override
    public void onMessage(Message message) {
        try {
            Journal.add("returns", message.getBody(String.class));
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }
}
