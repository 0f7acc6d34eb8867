package dev.parley.it.benchmark.app;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;

/** Sends each body back on its dialog. */
public class ParleyReplier implements DialogListener {
    private final Bookings bookings = new Bookings();

    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            if (message.kind() == MessageKind.APPLICATION) {
                byte[] body = message.body();
                Tally.handled().add(body);
                bookings.add(body);
                message.dialog().send(message.type(), body);
            } else {
                message.dialog().end();
            }
        }
    }
}
