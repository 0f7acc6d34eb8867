package dev.parley.it.crash.app;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "destination", propertyValue = "JmsReplies"))
public class JmsReplies implements MessageListener {
    @Override
    public void onMessage(Message message) {
        Rows.add(Stage.ANSWERED, Jms.orderIn(message));
    }
}
