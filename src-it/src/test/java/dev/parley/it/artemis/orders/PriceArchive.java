package dev.parley.it.artemis.orders;

import dev.parley.it.artemis.journal.Journal;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** A durable subscriber. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/topic/prices"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Topic"),
            @ActivationConfigProperty(propertyName = "subscriptionDurability", propertyValue = "Durable"),
            @ActivationConfigProperty(propertyName = "clientId", propertyValue = "archive"),
            @ActivationConfigProperty(propertyName = "subscriptionName", propertyValue = "allPrices")
        })
public class PriceArchive implements MessageListener {
    @Override
    public void onMessage(Message message) {
        try {
            Journal.add("archive-" + message.getStringProperty("item"), message.getBody(String.class));
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
