package dev.parley.it.postgres.jms;

import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Has the activation properties that are usual on Artemis, and answers with the object that it was sent. */
@JMSDestinationDefinition(
        name = "java:/queue/Parcels",
        interfaceName = "jakarta.jms.Queue",
        resourceAdapter = "parley",
        className = "dev.parley.jms.ParleyQueue",
        properties = "name=Shipping")
@ResourceAdapter("parley.rar")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "queue/Parcels"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "javax.jms.Queue"),
            @ActivationConfigProperty(propertyName = "acknowledgeMode", propertyValue = "AUTO_ACKNOWLEDGE"),
            @ActivationConfigProperty(propertyName = "useJNDI", propertyValue = "true"),
            @ActivationConfigProperty(propertyName = "user", propertyValue = "clerk"),
            @ActivationConfigProperty(propertyName = "password", propertyValue = "clerk-secret"),
            @ActivationConfigProperty(propertyName = "clientID", propertyValue = "shipping"),
            @ActivationConfigProperty(propertyName = "consumerWindowSize", propertyValue = "0"),
            @ActivationConfigProperty(propertyName = "hA", propertyValue = "false"),
            @ActivationConfigProperty(propertyName = "dLQMaxResent", propertyValue = "3"),
            @ActivationConfigProperty(propertyName = "singleConnection", propertyValue = "true")
        })
public class ArtemisStyleListener implements MessageListener {

    @Resource(lookup = "java:/parley/JmsConnectionFactory")
    ConnectionFactory factory;

    @Override
    public void onMessage(Message parcel) {
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(parcel.getJMSReplyTo(), "shipped " + parcel.getBody(Object.class));
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }
}
