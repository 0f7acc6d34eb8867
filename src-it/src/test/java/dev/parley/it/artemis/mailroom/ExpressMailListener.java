package dev.parley.it.artemis.mailroom;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** A bean on a queue of the server's configuration. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/queue/express"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue")
        })
public class ExpressMailListener implements MessageListener {
    @Override
    public void onMessage(Message message) {
        new RecordingListener("express").onMessage(message);
    }
}
