package dev.parley.it.crash.app;

import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "JmsOrders"),
            @ActivationConfigProperty(propertyName = "maxReaders", propertyValue = "60")
        })
public class JmsOrders implements MessageListener {
    @Resource(lookup = Jms.FACTORY)
    ConnectionFactory factory;

    @Override
    public void onMessage(Message message) {
        Order order = Jms.orderIn(message);
        Jms.send(factory, "JmsReplies", order);
        Rows.add(Stage.HANDLED, order);
    }
}
