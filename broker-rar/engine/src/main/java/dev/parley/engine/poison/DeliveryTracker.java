package dev.parley.engine.poison;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.OutOfMemory;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.FailureCounter;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.undo.UndoLog;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.RowBuffer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows the messages that one transaction receives to its outcome, and works out the cause of a rollback. Callers
 * hold the transaction's monitor, except for {@link #metFullPool} .
 */
public final class DeliveryTracker {

    private final PoisonHandler poison;
    private final BooleanSupplier heapHasRunOut;
    private final Redelivery redelivery;
    private final DeliveryCounts counts;
    private final CrashSuspects suspects;
    private final StoreTransaction store;
    private final boolean joined;
    private final UndoLog undo;
    private final ConsumedMessages consumed;
    private final DeliveryMarks marks;

    /** Set if the store keeps the locks after the rollback. Counting the failure through it frees them. */
    private @Nullable FailureCounter underLocks;

    private volatile boolean metFullPool;

    DeliveryTracker(
            PoisonHandler poison,
            BooleanSupplier heapHasRunOut,
            DeliveryCounts counts,
            CrashSuspects suspects,
            StoreTransaction store,
            UndoLog undo,
            boolean joined) {
        this.undo = undo;
        consumed = new ConsumedMessages(undo);
        this.poison = poison;
        this.heapHasRunOut = heapHasRunOut;
        this.counts = counts;
        this.suspects = suspects;
        this.store = store;
        this.joined = joined;
        redelivery = poison.redelivery();
        marks = new DeliveryMarks(store, counts);
    }

    public ConsumedMessages consumed() {
        return consumed;
    }

    public DeliveryMarks marks() {
        return marks;
    }

    public Redelivery redelivery() {
        return redelivery;
    }

    /** Takes a message from its dialog. Returns how often it may have been delivered, this time included. */
    public int consume(Candidate candidate, RowBuffer rows, boolean paced) {
        redelivery.consuming(candidate, consumed, rows, paced);
        candidate.dialog().consume(candidate.message());
        int deliveries = counts.earlier(candidate) + 1;
        consumed.add(candidate.dialog(), candidate.message(), deliveries);
        Span span = candidate.span();
        undo.onRollback(() -> marks.takenBack(new Delivered(span, deliveries)));
        return deliveries;
    }

    /** Call when a statement returns, as the application may then have seen what was consumed. */
    public void statementReturned() {
        consumed.markShown();
        if (joined) {
            redelivery.awaitOutcome(consumed);
        }
    }

    /** Records that the transaction's thread timed out waiting for a connection. Any thread may call it. */
    public void metFullPool() {
        metFullPool = true;
    }

    /** Records that the heap ran out for this message's body, so that its group pauses after the rollback. */
    public void failedToLoad(Candidate candidate) {

        consumed.addSource(candidate.dialog());
    }

    /** Call if the broker closes while the transaction is active on this thread. */
    public void abandonedOn(@Nullable Thread thread) {
        if (consumed.count() > 0) {
            suspects.detectExit(thread, consumed);
        }
    }

    /**
     * Call if the broker closes while the transaction is prepared. Keeps its deliveries, which a rollback by recovery
     * would not count.
     */
    public void abandonedPrepared() {
        counts.putBack(consumed.delivered());
    }

    /**
     * Call before a rollback frees the locks, so that nobody takes the messages before the rollback has been judged.
     */
    public void rollingBack() {
        counts.rolledBack(consumed);
        marks.rollingBack();
        redelivery.holdBack(consumed);
    }

    /**
     * Rolls back in the store. The locks are kept until the failure is counted, but only if that follows at once, on
     * the transaction's own thread.
     */
    public void rollBackStore(RollbackCause cause, boolean onOwnThread) {
        if (!joined && onOwnThread && cause.counts() && consumed.count() > 0) {
            underLocks = store.rollbackUntilCounted().orElse(null);
        } else {
            store.rollback();
        }
    }

    public void finished(boolean committed) {
        marks.finished();
        if (joined) {
            redelivery.outcomeKnown(consumed);
        }
        poison.finished(consumed, committed);
    }

    /** Judges the rollback of a transaction that was not a listener's delivery. */
    public void judge(RollbackCause cause) {
        judge(cause, false, shortage(cause, null));
    }

    /**
     * Judges the rollback of a listener's delivery.
     *
     * @param recorded what the transaction knew when it was rolled back
     * @param reported what the listener or its container threw, if anything
     */
    public void judgeDelivery(RollbackCause recorded, @Nullable RollbackCause reported) {
        // On a shared datasource, the listener's own SQL may be the first to find that the store's disk is full.
        boolean diskFault = joined && reported != null && store.isDiskFault(reported.exception());

        judge(
                recorded.or(diskFault ? requireNonNull(reported).asExcused() : reported),
                true,
                shortage(recorded, reported));
    }

    private void judge(RollbackCause cause, boolean listener, Shortage shortage) {
        FailureCounter counter = underLocks;
        underLocks = null;
        poison.settle(consumed, cause, listener, shortage, store, counter);
    }

    private Shortage shortage(RollbackCause recorded, @Nullable RollbackCause reported) {
        if (heapHasRunOut.getAsBoolean()
                || OutOfMemory.isBehind(recorded.exception())
                || (reported != null && OutOfMemory.isBehind(reported.exception()))) {
            return Shortage.HEAP;
        }
        return metFullPool ? Shortage.CONNECTIONS : Shortage.NONE;
    }
}
