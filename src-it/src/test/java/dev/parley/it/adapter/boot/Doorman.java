package dev.parley.it.adapter.boot;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

/** Prints who has come. Its adapter is named in a descriptor. */
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "GreeterQueue"))
public class Doorman implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        delivery.messages().forEach(message -> System.out.println("At the door: " + message.text()));
    }
}
