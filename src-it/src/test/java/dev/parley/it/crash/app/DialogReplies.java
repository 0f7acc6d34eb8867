package dev.parley.it.crash.app;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "DialogReplies"))
public class DialogReplies implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        delivery.messages().forEach(message -> Rows.add(Stage.ANSWERED, Order.parse(message.text())));
    }
}
