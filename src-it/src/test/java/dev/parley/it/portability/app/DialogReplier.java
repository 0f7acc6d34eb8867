package dev.parley.it.portability.app;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.ReceivedMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;

@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "DialogRequests"))
public class DialogReplier implements DialogListener {
    @Inject
    Ledger ledger;

    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage request : delivery.messages()) {
            ledger.handle(
                    request.text(), request.attempt(), reply -> request.dialog().send("Reply", reply));
        }
    }
}
