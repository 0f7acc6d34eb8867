package dev.parley.it.postgres.bank;

import dev.parley.Delivery;
import dev.parley.Dialog;
import dev.parley.DialogListener;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import org.jboss.ejb3.annotation.ResourceAdapter;

@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "PaymentQueue"))
public class Payments implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            Dialog dialog = message.dialog();
            if (message.kind() == MessageKind.APPLICATION && dialog.canSend()) {
                dialog.send("DEFAULT", "Paid: " + message.text());
            }
            dialog.end();
        }
    }
}
