package dev.parley.jms.simulation;

import dev.parley.admin.SetAsideReason;
import dev.parley.engine.model.Removal;
import dev.parley.engine.store.StoreViews;
import dev.parley.jms.simulation.Copy.Fate;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A JMS message with no dialog, in a queue or in one subscription. */
final class QueueEntry extends Entry {
    final JmsQueue queue;

    /** Its JMSXGroupID, or null. */
    final String group;

    /** Zero if it has no delay. */
    final long dueAt;

    private final Copy copy = new Copy(this, Fate.WAITING);
    private final int generation;
    private Work transaction;
    private int committedAt;

    QueueEntry(int number, String text, long expiresAt, JmsQueue queue, String group, long dueAt) {
        super(number, text, expiresAt);
        this.queue = queue;
        this.group = group;
        this.dueAt = dueAt;
        generation = queue.machine.generation;
    }

    /** {@code at} is the next number of a message. */
    void committed(Work sender, int at) {
        transaction = sender;
        committedAt = at;
        queue.entries.add(this);
    }

    boolean precedes(QueueEntry other) {
        return transaction.equals(other.transaction) ? number < other.number : committedAt < other.number;
    }

    void received() {
        copy.become(Fate.RECEIVED);
    }

    @Override
    Copy copyIn(StoreViews.Placed row) {
        return row.dialog().endpoint().terms().service() == queue.id ? copy : null;
    }

    @Override
    void setAside(SetAside kept, long now) {
        Discrepancy.unless(kept.reason() == SetAsideReason.POISON, kept, "has no cause to be");
        Discrepancy.unless(queue.ended || kept.service().equals(queue.name), kept, "gives a wrong origin");
        copy.become(Fate.SET_ASIDE);
    }

    @Override
    void reconcile(long now, Counts counts) {
        if (!copy.hasJustGone()) {
            return;
        }
        Set<Removal> reasons = EnumSet.noneOf(Removal.class);
        if (expiresAt <= now) {
            reasons.add(Removal.EXPIRED);
        }
        if (queue.ended) {
            reasons.add(Removal.UNSUBSCRIBED);
        }
        if (generation < queue.machine.generation) {
            reasons.add(Removal.DROPPED);
        }
        counts.expect(this, Counts.Counter.of(queue.machine, reasons));
    }

    @Override
    List<Set<Counts.Counter>> unseenCopies() {
        return List.of();
    }

    @Override
    boolean isWaiting() {
        return copy.is(Fate.WAITING);
    }

    @Override
    public String toString() {
        return "Message " + number + " for " + queue;
    }
}
