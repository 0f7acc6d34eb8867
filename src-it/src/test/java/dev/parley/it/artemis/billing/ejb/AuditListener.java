package dev.parley.it.artemis.billing.ejb;

import dev.parley.it.artemis.journal.Journal;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.MessageDrivenContext;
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
    @Resource
    private MessageDrivenContext context;

    @Override
    public void onMessage(Message message) {
        try {
            String text = ((TextMessage) message).getText();
            if (text.equals("flaky") && message.getIntProperty("JMSXDeliveryCount") <= 3) {
                context.setRollbackOnly();
            } else {
                Journal.add(message.getJMSType(), text);
            }
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
