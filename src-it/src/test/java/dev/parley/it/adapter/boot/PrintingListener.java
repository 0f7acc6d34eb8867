package dev.parley.it.adapter.boot;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

/** Prints the text of each message. Its adapter is named in a descriptor. */
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "GreeterQueue"))
public class PrintingListener implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        delivery.messages().forEach(message -> System.out.println("Visited by: " + message.text()));
    }
}
