package dev.parley.it.postgres.jms;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jboss.ejb3.annotation.ResourceAdapter;

@ResourceAdapter("parley.rar")
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "Anything"),
            @ActivationConfigProperty(propertyName = "messageSelector", propertyValue = "a = = 1")
        })
public class BadSelectorListener implements MessageListener {
    @Override
    public void onMessage(Message message) {}
}
