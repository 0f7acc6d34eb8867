package dev.parley.it.benchmark.app;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;

/** A dialog listener that counts its messages and sends no reply. */
public class ParleySink implements DialogListener {
    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            if (message.kind() == MessageKind.APPLICATION) {
                Tally.handled().add(message.body());
            } else {
                message.dialog().end();
            }
        }
    }
}
