package dev.parley.it.artemis.orders;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/queue/quotes"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue")
        })
public class QuoteListener implements MessageListener {
    @Inject
    private JMSContext jms;

    @Override
    public void onMessage(Message request) {
        try {
            jms.createProducer()
                    .setJMSCorrelationID(request.getJMSMessageID())
                    .send(request.getJMSReplyTo(), request.getBody(String.class) + " costs 12");
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
