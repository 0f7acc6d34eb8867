package dev.parley.cli;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** What the clients of one queue have sent and received, and the promises that they have seen broken. Thread-safe. */
final class AmqpLedger {
    /** Producers stay this close to the consumers, so that a fault meets both at work. */
    private static final int MOST_WAITING = 100;

    final String queue;

    private final Set<String> accepted = new HashSet<>();
    private final Set<String> received = new HashSet<>();
    private final Map<String, Integer> nextInGroup = new HashMap<>();
    private final Map<String, BooleanSupplier> holders = new HashMap<>();
    private final List<String> violations = new ArrayList<>();
    private int deliveries;

    AmqpLedger(String queue) {
        this.queue = queue;
    }

    synchronized void awaitRoom() throws InterruptedException {
        while (accepted.size() - received.size() >= MOST_WAITING) {
            wait();
        }
    }

    synchronized void accepted(String id) {
        accepted.add(id);
    }

    /** The consumer has the message's group until {@link #letGo}. It is known by whether its connection is intact. */
    synchronized void received(Message message, BooleanSupplier consumer) throws JMSException {
        String id = message.getBody(String.class);
        String group = message.getStringProperty("JMSXGroupID");
        boolean first = received.add(id);
        deliveries++;
        notifyAll();
        if (group == null) {
            return;
        }
        int position = message.getIntProperty("position");
        int expected = nextInGroup.getOrDefault(group, 0);
        if (first) {
            nextInGroup.put(group, position + 1);
            if (position != expected) {
                violations.add(id + " came when its group was at " + expected);
            }
        }
        // A consumer that has lost its connection may still be at work on a message that another has been given.
        if (consumer.getAsBoolean()) {
            BooleanSupplier holder = holders.put(group, consumer);
            if (holder != null && !holder.equals(consumer) && holder.getAsBoolean()) {
                violations.add(id + " came while another consumer had its group");
            }
        }
    }

    /** Call before the acknowledgement or the commit. */
    synchronized void letGo(BooleanSupplier consumer) {
        holders.values().removeIf(consumer::equals);
    }

    synchronized Set<String> accepted() {
        return Set.copyOf(accepted);
    }

    synchronized int receivedCount() {
        return received.size();
    }

    synchronized List<String> missing() {
        return accepted.stream().filter(id -> !received.contains(id)).toList();
    }

    synchronized List<String> violations() {
        return List.copyOf(violations);
    }

    @Override
    public synchronized String toString() {
        return "%s: %d accepted, %d received, in %d deliveries"
                .formatted(queue, accepted.size(), received.size(), deliveries);
    }
}
