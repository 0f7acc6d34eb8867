package dev.parley.it.benchmark.measurement;

import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.app.Tally;
import dev.parley.runtime.Parley;
import java.util.Comparator;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Takes what a trigger has sent in one round, and ends its dialogs. Thread-safe. */
final class OrderListener implements DialogListener {
    private final OrderTrigger trigger;
    private final Queue<byte[]> bodies = new ConcurrentLinkedQueue<>();
    private final Semaphore finished = new Semaphore(0);

    OrderListener(OrderTrigger trigger) {
        this.trigger = trigger;
    }

    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            if (message.kind() == MessageKind.APPLICATION) {
                bodies.add(message.body());
            } else {
                message.dialog().end();
            }
            if (trigger == OrderTrigger.POST || message.kind() == MessageKind.END_DIALOG) {
                finished.release();
            }
        }
    }

    Parley.Listening listen(Parley broker, int readers, int maxMessages) {
        return broker.listen(
                Map.of("queue", "Target", "maxReaders", "" + readers, "maxMessages", "" + maxMessages), this);
    }

    /** Waits for the last message of so many more orders. */
    void await(int orders) throws InterruptedException {
        if (!finished.tryAcquire(orders, 2, TimeUnit.MINUTES)) {
            throw new IllegalStateException("Only " + finished.availablePermits() + " of " + orders + " orders came");
        }
    }

    /** Fails unless each order came once, and the posts of each key in order. Dialogs have no order among themselves. */
    void check(int perGroup) {
        Tally tally = new Tally(perGroup);
        (trigger == OrderTrigger.POST
                        ? bodies.stream()
                        : bodies.stream()
                                .sorted(Comparator.comparingInt(
                                        body -> Payload.of(body).sequence())))
                .forEach(tally::add);
        tally.check();
    }
}
