package dev.parley.broker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.OutgoingMessage;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.routing.Subscription;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Posts, sends and consumes messages that have no dialog: on a queue, temporary queues and a topic, and dead letters. */
final class JmsApplication {
    static final String QUEUE = "Orders";

    private static final ParleyTopic TOPIC = new ParleyTopic("News");
    private static final int MOST_OPEN = 5;

    private final Model model;
    private final List<JmsQueue> queues = new ArrayList<>();

    JmsApplication(Model model) throws JMSException {
        this.model = model;
        for (SimulatedBroker broker : model.brokers()) {
            for (String name : List.of(QUEUE, PoisonHandling.DEAD_LETTERS)) {
                queues.add(new JmsQueue(broker, DestinationAddress.of(new ParleyQueue(name)), null, false));
            }
            broker.execute("ALTER QUEUE " + QUEUE + " WITH DEDUPLICATION_WINDOW = " + KeyUse.WINDOW_SECONDS + ", "
                    + broker.poisonRule.clause());
            addMailbox(broker);
        }
    }

    List<JmsQueue> openOn(SimulatedBroker broker) {
        return on(broker).filter(queue -> !queue.ended).toList();
    }

    void statement(SimulatedTransaction work) throws JMSException {
        JmsQueue queue = model.any(openOn(work.simulated));
        if (model.random().nextInt(5) < 2) {
            consume(work, queue);
        } else if (queue.address.isTopic()) {
            send(
                    work,
                    TOPIC,
                    on(work.simulated)
                            .filter(other -> other.address.isTopic() && other.exists())
                            .toList());
        } else {
            JmsQueue target = isForDeadLetters(queue) ? openOn(work.simulated).get(0) : queue;
            send(work, new ParleyQueue(target.address.name()), List.of(target));
        }
    }

    /** Posts to the queue from a session, mostly with one of a few deduplication keys. */
    void post(SimulatedTransaction work) {
        JmsQueue queue = openOn(work.simulated).get(0);
        int number = model.ledger().nextNumber();
        long now = model.clock().millis();
        QueueEntry entry = new QueueEntry(number, model.text(number), Side.NEVER, queue, anyGroup(), anyDueTime());
        String key =
                model.random().nextInt(5) == 0 ? null : "k" + model.random().nextInt(2);
        model.trace()
                .accept("%s posts %d in group %s with key %s, due at %d"
                        .formatted(work, number, entry.group, key, entry.dueAt));
        OutgoingMessage message = OutgoingMessage.of("DEFAULT", entry.text)
                .withHeader(LedgerEntry.NUMBER, number)
                .withDeliveryTime(Instant.ofEpochMilli(entry.dueAt));
        message = entry.group == null ? message : message.withGroupKey(entry.group);
        work.session.post(queue.name, key == null ? message : message.withDeduplicationKey(key));
        work.onCommit(number, () -> {
            entry.key = key == null
                    ? null
                    : new KeyUse(entry, key, now, model.clock().millis());
            entry.committed(work, model.ledger().nextNumber());
            model.ledger().committed(entry);
        });
    }

    /** Adds or ends a subscription or a temporary queue. */
    void changeMailboxes(SimulatedBroker broker) throws JMSException {
        List<JmsQueue> open = openOn(broker);
        JmsQueue queue = model.any(open);
        if (queue.isMailbox()) {
            model.trace().accept(queue + " is ended");
            queue.end();
        } else if (open.size() < MOST_OPEN) {
            addMailbox(broker);
        }
    }

    void restarted(SimulatedBroker simulated) throws JMSException {
        for (JmsQueue queue : openOn(simulated)) {
            queue.restarted();
        }
    }

    /** Returns whether there was a message. */
    boolean consume(SimulatedTransaction work, JmsQueue queue) throws JMSException {
        SimulatedTransaction.Consumed consumed = work.consume(queue.source()).orElse(null);
        if (consumed == null) {
            return false;
        }
        model.transactions().hold(work, consumed.received().group());
        UUID handle = consumed.received().dialog().handle();
        if (isForDeadLetters(queue)) {
            receiveDeadLetter(work, handle);
            return true;
        }
        QueueEntry entry =
                model.ledger().delivered(Arrival.of(consumed.received().message()), queue, handle);
        model.trace().accept(work + " consumes " + entry);
        long now = model.clock().millis();
        assertThat(now).as("%s comes in its time", entry).isBetween(entry.dueAt, entry.expiresAt - 1);
        Discrepancy.unless(entry.isWaiting() && !work.has(entry), entry, "is delivered again");
        Discrepancy.unless(
                entry.text.equals(consumed.shown().orElseThrow().getBody(String.class)), entry, "is not whole");
        if (entry.group != null && entry.dueAt == 0) {
            queue.entries.stream()
                    .takeWhile(earlier -> !earlier.equals(entry))
                    .filter(earlier -> entry.group.equals(earlier.group) && earlier.dueAt == 0)
                    .filter(QueueEntry::keepsItsPlace)

                    // Messages from overlapping transactions may arrive in either order.
                    .filter(earlier -> earlier.precedes(entry))
                    .forEach(earlier -> Discrepancy.unless(
                            !earlier.isWaiting() || work.has(earlier) || earlier.expiresAt <= now,
                            earlier,
                            "is overtaken in its group"));
        }
        work.onCommit(entry, entry::received);
        return true;
    }

    private void receiveDeadLetter(SimulatedTransaction work, UUID handle) {
        model.trace().accept(work + " consumes a dead letter");
        KeptMessages kept = model.ledger().keptOn(work.simulated);
        if (!kept.knows(handle)) {
            model.ledger().audit();
        }
        kept.checkTurn(handle, work::has);
        work.onCommit(handle, () -> kept.received(handle));
    }

    private void send(SimulatedTransaction work, Destination destination, List<JmsQueue> reached) throws JMSException {
        int number = model.ledger().nextNumber();
        String text = model.text(number);
        String group = anyGroup();
        long dueAt = anyDueTime();
        long expiresAt = model.expiry();
        model.trace()
                .accept("%s sends %d to %s in group %s, due at %d and expiring at %d"
                        .formatted(work, number, destination, group, dueAt, expiresAt));
        work.send(destination, number, text, group, dueAt, expiresAt);
        for (JmsQueue queue : reached) {
            if (!queue.selective || number % 2 == 0) {
                QueueEntry entry = new QueueEntry(number, text, expiresAt, queue, group, dueAt);
                work.onCommit(number, () -> {
                    entry.committed(work, model.ledger().nextNumber());
                    model.ledger().committed(entry);
                });
            }
        }
    }

    private String anyGroup() {
        return model.random().nextBoolean() ? null : "g" + model.random().nextInt(2);
    }

    private long anyDueTime() {
        return model.random().nextInt(5) == 0
                ? model.clock().millis() + 1 + model.random().nextInt(20_000)
                : 0;
    }

    private void addMailbox(SimulatedBroker broker) throws JMSException {
        int kind = model.random().nextInt(4);
        String name = "m" + queues.size();
        JmsQueue queue = kind == 0
                ? new JmsQueue(broker, DestinationAddress.of(new ParleyQueue("temporary-queue:" + name)), null, false)
                : new JmsQueue(
                        broker,
                        DestinationAddress.of(TOPIC),
                        new Subscription(null, name, kind > 1, true, null),
                        model.random().nextInt(3) == 0);
        queues.add(queue);
        model.trace().accept(queue + " is made");
    }

    private Stream<JmsQueue> on(SimulatedBroker broker) {
        return queues.stream().filter(queue -> queue.simulated.equals(broker));
    }

    private static boolean isForDeadLetters(JmsQueue queue) {
        return queue.name.equals(PoisonHandling.DEAD_LETTERS);
    }
}
