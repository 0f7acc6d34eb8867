package dev.parley.it.postgres.jms;

import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jboss.ejb3.annotation.ResourceAdapter;

@JMSDestinationDefinition(
        name = "java:/jms/News",
        interfaceName = "jakarta.jms.Topic",
        resourceAdapter = "parley",
        className = "dev.parley.jms.ParleyTopic",
        properties = "name=News")
@ResourceAdapter("parley.rar")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/News"),
            @ActivationConfigProperty(
                    propertyName = "connectionFactoryLookup",
                    propertyValue = "java:/parley/JmsConnectionFactory"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Topic"),
            @ActivationConfigProperty(propertyName = "messageSelector", propertyValue = "urgent"),
            @ActivationConfigProperty(propertyName = "subscriptionDurability", propertyValue = "Durable"),
            @ActivationConfigProperty(propertyName = "subscriptionName", propertyValue = "desk"),
            @ActivationConfigProperty(propertyName = "maxSession", propertyValue = "1")
        })
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Subscriber implements MessageListener {

    @Resource(lookup = "java:/parley/JmsConnectionFactory")
    ConnectionFactory factory;

    @Override
    public void onMessage(Message news) {
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("Heard"), news);
        }
    }
}
