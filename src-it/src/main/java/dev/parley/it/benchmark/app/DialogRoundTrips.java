package dev.parley.it.benchmark.app;

import dev.parley.Delivery;
import dev.parley.Dialog;
import dev.parley.DialogListener;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Both sides of dialogs that hold one request and one reply. Each group has one such dialog at a time. */
public class DialogRoundTrips implements DialogListener {
    /** The requests whose group's last dialog has been answered. */
    static final BlockingQueue<Payload> DUE = new LinkedBlockingQueue<>();

    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            Dialog dialog = message.dialog();
            if (!dialog.isInitiator()) {
                dialog.send(message.type(), message.body());
                dialog.end();
            } else if (message.kind() == MessageKind.APPLICATION) {
                Tally.handled().add(message.body());
                Payload answered = Payload.of(message.body());
                if (answered.sequence() + 1 < Tally.handled().perGroup()) {
                    DUE.add(new Payload(answered.group(), answered.sequence() + 1));
                }
            } else {
                dialog.end();
            }
        }
    }
}
