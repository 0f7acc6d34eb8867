package dev.parley.it.adapter.boot;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Listens on a queue that no good script defines. */
@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "MissingQueue"))
public class UnknownQueueListener implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {}
}
