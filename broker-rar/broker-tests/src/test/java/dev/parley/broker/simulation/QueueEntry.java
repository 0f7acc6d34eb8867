package dev.parley.broker.simulation;

import dev.parley.admin.SetAsideReason;
import dev.parley.broker.simulation.MessageCopy.Fate;
import dev.parley.engine.model.Removal;
import dev.parley.engine.store.StoreViews;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A message with no dialog, in a queue or in one subscription. */
final class QueueEntry extends LedgerEntry {
    final JmsQueue queue;

    /** Its JMSXGroupID, or null. */
    final String group;

    /** Null unless it has a deduplication key. */
    KeyUse key;

    private final MessageCopy copy = new MessageCopy(this, Fate.WAITING);
    private final int generation;
    private SimulatedTransaction transaction;
    private int committedAt;
    private boolean contested;

    QueueEntry(int number, String text, long expiresAt, JmsQueue queue, String group, long dueAt) {
        super(number, text, dueAt, expiresAt);
        this.queue = queue;
        this.group = group;

        generation = queue.simulated.generation;
    }

    /** {@code at} is the number that the next message will get, which orders this commit among the sends. */
    void committed(SimulatedTransaction sender, int at) {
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
    MessageCopy copyIn(StoreViews.Placed row) {
        if (row.dialog().endpoint().terms().service() != queue.id) {
            return null;
        }
        reachedQueue();
        return copy;
    }

    void reachedQueue() {
        if (key != null) {
            key.admit();
        }
    }

    /** It is stored until another transaction's outcome shows whether it is a duplicate. */
    void foundContested() {
        Discrepancy.unless(key != null && !key.isAdmitted(), this, "has no cause to be contested");
        contested = true;
        copy.found();
    }

    /** A post whose key is or was contested may arrive behind later ones. */
    boolean keepsItsPlace() {
        return key == null || (key.isAdmitted() && !contested);
    }

    boolean isFromEarlierBroker() {
        return generation < queue.simulated.generation;
    }

    boolean isSentWith(QueueEntry other) {
        return transaction.equals(other.transaction);
    }

    @Override
    void setAside(SetAside kept, long now) {
        Discrepancy.unless(kept.reason() == SetAsideReason.POISON, kept, "has no cause to be");
        Discrepancy.unless(queue.ended || kept.service().equals(queue.name), kept, "gives a wrong origin");
        copy.become(Fate.SET_ASIDE);
    }

    @Override
    void reconcile(long now, ExpectedCounts counts) {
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
        if (isFromEarlierBroker()) {
            reasons.add(Removal.DROPPED);
        }
        if (key != null && key.mayBeDuplicate()) {
            reasons.add(Removal.DUPLICATE);
        }
        counts.expect(this, ExpectedCounts.Counter.of(queue.simulated, reasons));
    }

    @Override
    List<Set<ExpectedCounts.Counter>> unseenCopies() {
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
