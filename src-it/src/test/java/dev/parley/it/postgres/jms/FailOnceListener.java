package dev.parley.it.postgres.jms;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jboss.ejb3.annotation.ResourceAdapter;

@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "destination", propertyValue = "FailOnce"))
public class FailOnceListener implements MessageListener {

    @Inject
    @JMSConnectionFactory("java:/parley/JmsConnectionFactory")
    JMSContext jms;

    @Override
    public void onMessage(Message request) {
        try {
            String text = request.getBody(String.class);
            int delivery = request.getIntProperty("JMSXDeliveryCount");
            jms.createProducer().send(request.getJMSReplyTo(), "re " + text + ", delivery " + delivery);
            if (delivery == 1) {
                throw new IllegalStateException("Failing once");
            }
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }
}
