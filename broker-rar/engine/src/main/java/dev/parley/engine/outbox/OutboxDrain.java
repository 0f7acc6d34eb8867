package dev.parley.engine.outbox;

import dev.parley.engine.intake.RequestIntake.Progress;
import dev.parley.engine.model.FailureText;
import dev.parley.engine.outbox.OutboxTable.Head;
import dev.parley.engine.outbox.OutboxTable.Refusal;
import dev.parley.engine.outbox.OutboxTable.RowKey;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.engine.sql.WaitingRequests.Obstacle;
import dev.parley.engine.store.StoreBusyException;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.engine.transaction.Transactions;
import dev.parley.engine.work.UnitOfWork;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Drains one outbox table on this node. Any number of nodes can do so at once: see {@link Receipts}. For one thread, apart
 * from {@link #waiting} and {@link #stop}.
 */
public final class OutboxDrain {

    private final OutboxTable table;
    private final OwnerCheck ownerCheck;
    private final Receipts receipts;
    private final Transactions transactions;
    private final long largestRow;
    private final WaitingServices services = new WaitingServices();
    private volatile WaitingRequests waiting = WaitingRequests.NONE;
    private volatile boolean stopped;

    /** What the last round has failed with, for the whole table or for one service. */
    private @Nullable Obstacle failure;

    /** Where the next round begins, if another node has cut the last one short. */
    private @Nullable String interruptedAfter;

    OutboxDrain(
            OutboxTable table, OwnerCheck ownerCheck, Receipts receipts, Transactions transactions, long largestRow) {
        this.table = table;
        this.ownerCheck = ownerCheck;
        this.receipts = receipts;
        this.transactions = transactions;
        this.largestRow = largestRow;
    }

    /** Posts a batch of each service's rows. A failure leaves them in the table, and shows at the next {@link #survey}. */
    public Progress round() {
        // After a failure, each service has its own batch, so that one whose rows fail holds up no other.
        boolean oneService = failure != null;
        failure = null;
        Progress progress = Progress.NONE;
        String after = interruptedAfter;
        interruptedAfter = null;
        try {
            do {
                Step step = step(after, oneService);
                if (step.overtaken()) {
                    // If both nodes began again with the first service, the last might never have its turn.
                    interruptedAfter = after;
                    return progress;
                }
                progress = step.progress().compareTo(progress) > 0 ? step.progress() : progress;
                after = step.resumeAfter();
            } while (after != null && !stopped);
            services.endRound();
        } catch (OutboxException e) {
            failure = e.obstacle();
        }
        return progress;
    }

    /** Whether the last round has failed, wholly or in part. */
    public boolean hasFailed() {
        return failure != null;
    }

    /** Looks at the table, for {@link #waiting}. */
    public WaitingRequests survey() {
        try {
            OutboxTable.Survey found = table.survey();
            WaitingRequests figures = new WaitingRequests(found.count(), found.oldest());
            waiting = ownerCheck
                    .obstacle()
                    .or(() -> Optional.ofNullable(failure))
                    .or(() -> found.refused().map(this::obstacleOf))
                    .or(services::obstacle)
                    .map(figures::heldUpBy)
                    .orElse(figures);
        } catch (OutboxException e) {
            waiting = WaitingRequests.unreachable(e.obstacle());
        }
        return waiting;
    }

    /** What the last {@link #survey} has found. */
    public WaitingRequests waiting() {
        return waiting;
    }

    /** Ends a round in progress after its present batch. */
    public void stop() {
        stopped = true;
    }

    private record Step(Progress progress, @Nullable String resumeAfter, boolean overtaken) {
        static final Step END = new Step(Progress.NONE, null);
        static final Step OVERTAKEN = new Step(Progress.NONE, null, true);

        Step(Progress progress, @Nullable String resumeAfter) {
            this(progress, resumeAfter, false);
        }
    }

    private Step step(@Nullable String after, boolean oneService) {
        // An empty table costs this one query, and nothing in the store.
        if (table.list(after, 1).isEmpty()) {
            return Step.END;
        }
        Receipts.Seen seen = receipts.settle(table, ownerCheck.require());
        List<Head> heads = table.list(after, OutboxBatch.MOST_ROWS);
        if (heads.isEmpty()) {
            return Step.END;
        }
        OutboxBatch batch = new OutboxBatch(heads, services, largestRow, oneService);
        try {
            return post(batch, seen);
        } catch (StoreUnreachableException | StoreBusyException e) {
            throw e;
        } catch (OutboxException e) {
            failure = e.obstacle();
        } catch (RuntimeException | OutOfMemoryError e) {
            failure = new Obstacle(
                    "Some of its rows fail to be posted. They are being retried.",
                    "Remove the cause of the failure.",
                    Optional.of(FailureText.summary(e)));
        }
        return new Step(Progress.NONE, batch.resumeAfter());
    }

    private Step post(OutboxBatch batch, Receipts.Seen seen) {
        batch.load(table);
        // Had the table been replaced meanwhile, its rows would go into the receipt of the old one.
        if (!ownerCheck.require().equals(seen.outbox())) {
            return Step.END;
        }
        Optional<List<RowKey>> posted = transactions.runAlone(statements -> {
            UnitOfWork unit = statements.unit();
            if (!Receipts.lockIfUnchanged(unit, seen)) {
                return Optional.empty();
            }
            ownerCheck.requireStill(unit.catalog());
            List<RowKey> keys = batch.post(unit, statements.requests());
            if (!keys.isEmpty()) {
                Receipts.replace(unit, seen, keys);
            }
            return Optional.of(keys);
        });
        if (posted.isEmpty()) {
            return Step.OVERTAKEN;
        }
        table.delete(posted.get());
        table.refuse(batch.refusals());
        if (posted.get().isEmpty() && batch.refusals().isEmpty()) {
            return new Step(Progress.NONE, batch.resumeAfter());
        }
        return new Step(batch.leftRows() ? Progress.MORE_WAITS : Progress.SOME, batch.resumeAfter());
    }

    private Obstacle obstacleOf(Refusal refusal) {
        return new Obstacle(
                "It has rows that cannot be posted, such as that with id %d. They hold up no other."
                        .formatted(refusal.key().id()),
                "Find them with SELECT id, error_text FROM %s WHERE error_number <> 0. Correct each and set its error_number to 0, or delete it."
                        .formatted(table.name()),
                Optional.of(refusal.text()));
    }
}
