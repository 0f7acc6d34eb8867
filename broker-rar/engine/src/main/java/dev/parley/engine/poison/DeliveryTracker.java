package dev.parley.engine.poison;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.OutOfMemory;
import dev.parley.engine.model.Span;
import dev.parley.engine.poison.AcquiredMessages.Acquired;
import dev.parley.engine.store.FailureCounter;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.undo.UndoLog;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.RowBuffer;
import java.util.Collection;
import java.util.List;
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
        int deliveries = counts.earlier(candidate) + 1;
        consume(candidate, deliveries, rows, paced);
        return deliveries;
    }

    /** Hands a message over without consuming it. Returns how often it may have been delivered, this time included. */
    public int acquire(Candidate candidate) {
        Content content = candidate.message().content();
        Message bodiless = candidate.message().with(Content.unloaded(content.body().length, content.envelope()));
        int deliveries = counts.earlier(candidate) + 1;
        add(new Acquired(new Candidate(candidate.dialog(), bodiless), deliveries));
        return deliveries;
    }

    /** Goes on with messages that an earlier transaction had acquired, and whose groups this one has locked. */
    public void acquireAgain(List<Acquired> messages) {
        if (!messages.isEmpty()) {
            marks.mark(messages.stream().map(Acquired::span).toList());
        }
        for (Acquired message : messages) {
            counts.markedAgain(message.span());
            add(message);
        }
    }

    /** Consumes a message that this transaction has acquired. */
    public void accept(Acquired message, RowBuffer rows) {
        consumed.acquired().remove(message);
        consume(message.candidate(), message.deliveries(), rows, true);
    }

    private void add(Acquired message) {
        redelivery.acquiring(message.candidate(), consumed);
        consumed.acquired().add(message);
    }

    private void consume(Candidate candidate, int deliveries, RowBuffer rows, boolean paced) {
        redelivery.consuming(candidate, consumed, rows, paced);
        candidate.dialog().consume(candidate.message());
        consumed.add(candidate.dialog(), candidate.message(), deliveries);
        Span span = candidate.span();
        undo.onRollback(() -> marks.takenBack(new Delivered(span, deliveries)));
    }

    /** Call before the changes to these dialogs go to the store. */
    public void writing(Collection<HeldDialog> dialogs) {
        marks.leaving(consumed.acquired().takeAll());
        marks.writing(dialogs);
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
        marks.leaving(consumed.acquired().takeAll());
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
