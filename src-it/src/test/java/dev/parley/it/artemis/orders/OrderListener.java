package dev.parley.it.artemis.orders;

import dev.parley.it.artemis.journal.Journal;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.MessageDrivenContext;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;

/** Records and confirms an order. It rolls back as many deliveries as the order asks for. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:app/jms/orders"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue")
        })
public class OrderListener implements MessageListener {
    @Inject
    @JMSConnectionFactory("java:/JmsXA")
    private JMSContext jms;

    @Inject
    private OrderHistory history;

    @Resource(lookup = "java:global/jms/confirmations")
    private Queue confirmations;

    @Resource
    private MessageDrivenContext context;

    @Override
    public void onMessage(Message message) {
        try {
            String id = message.getBody(String.class);
            int delivery = message.getIntProperty("JMSXDeliveryCount");
            Journal.add("order-" + id, "delivery " + delivery + ", redelivered " + message.getJMSRedelivered());
            history.add(id, "handled in delivery " + delivery);
            jms.createProducer().setProperty("subject", "confirmed-" + id).send(confirmations, "delivery " + delivery);
            if (delivery <= message.getIntProperty("failures")) {
                context.setRollbackOnly();
            }
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
