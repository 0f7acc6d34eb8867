package dev.parley.it.postgres.jms;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jboss.ejb3.annotation.ResourceAdapter;

@JMSDestinationDefinition(
        name = "java:app/jms/Requests",
        interfaceName = "jakarta.jms.Queue",
        resourceAdapter = "parley",
        className = "dev.parley.jms.ParleyQueue",
        properties = "name=Requests")
@ResourceAdapter("parley.rar")
@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:app/jms/Requests"))
public class Replier implements MessageListener {

    @Inject
    @JMSConnectionFactory("java:/parley/JmsConnectionFactory")
    JMSContext jms;

    @Override
    public void onMessage(Message request) {
        try {
            String text = request.getBody(String.class);
            jms.createProducer().send(request.getJMSReplyTo(), "re " + text);
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }
}
