package dev.parley.it.crash.app;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.ReceivedMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "queue", propertyValue = "DialogOrders"),
            @ActivationConfigProperty(propertyName = "maxReaders", propertyValue = "60")
        })
public class DialogOrders implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            message.dialog().send("DEFAULT", message.text());
            Rows.add(Stage.HANDLED, Order.parse(message.text()));
        }
    }
}
