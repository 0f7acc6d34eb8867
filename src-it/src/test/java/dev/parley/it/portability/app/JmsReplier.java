package dev.parley.it.portability.app;

import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

@MessageDriven(
        activationConfig = @ActivationConfigProperty(propertyName = "destination", propertyValue = "JmsRequests"))
public class JmsReplier implements MessageListener {
    static final String FACTORY = "parley/JmsConnectionFactory";
    static final String REPLIES = "JmsReplies";

    @Inject
    Ledger ledger;

    @Resource(lookup = FACTORY)
    ConnectionFactory factory;

    @Override
    public void onMessage(Message request) {
        try (JMSContext jms = factory.createContext()) {
            ledger.handle(
                    request.getBody(String.class),
                    request.getIntProperty("JMSXDeliveryCount"),
                    reply -> jms.createProducer().send(jms.createQueue(REPLIES), reply));
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }
}
