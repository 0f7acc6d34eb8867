package dev.parley.engine.repair;

import dev.parley.BrokerException;
import dev.parley.admin.BulkRepair;
import dev.parley.engine.model.SharedGroups;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.transaction.Transaction;
import dev.parley.engine.transaction.Transactions;
import dev.parley.engine.work.UnitOfWork;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Commits the steps of one bulk repair, a few at a time and in their order. For one thread. */
final class RepairBatches {

    /** Few enough that readers hardly wait, and that PostgreSQL keeps the locks' subtransactions in memory. */
    static final int STEPS_PER_TRANSACTION = 50;

    private static final long BYTES_PER_TRANSACTION = 8 << 20;
    private static final Duration WAIT = Duration.ofSeconds(2);

    /** A step may need several groups, and find another of them busy each time. */
    private static final int WAITS_PER_STEP = 5;

    /** After this many waits in vain, a run leaves a locked group at once. */
    private static final int MOST_TIMEOUTS = 10;

    /** Every transaction that takes a failed message holds this, so two operators cannot both take one, or swap two. */
    private static final UUID LOCK = SharedGroups.of(0, "repairs");

    private final Transactions transactions;
    private final RepairLog.Entry entry;
    private final RepairTally tally;
    private final Deque<RepairStep> pending = new ArrayDeque<>();
    private long committed;
    private long bytes;
    private @Nullable UUID busy;
    private int waits;
    private int timeouts;

    RepairBatches(Transactions transactions, RepairLog.Entry entry, RepairTally tally) {
        this.transactions = transactions;
        this.entry = entry;
        this.tally = tally;
    }

    static void lockOutOtherOperators(UnitOfWork unit) {
        unit.group(LOCK);
    }

    void run(Stream<RepairStep> steps) {
        try {
            steps.forEach(step -> {
                pending.add(step);

                if (pending.size() == STEPS_PER_TRANSACTION) {
                    commitPending();
                }
            });
            commitPending();
        } finally {
            if (committed > 0) {
                entry.finish(committed);
            }
        }
    }

    private void commitPending() {
        while (!pending.isEmpty()) {
            committed = transactions.runAlone(this::applyUntilBusy);
            tally.report();
        }
    }

    /** It waits for a group only while it holds nothing, so that it cannot deadlock with an application. */
    private long applyUntilBusy(Statements statements) {
        UnitOfWork unit = statements.unit();
        if (busy != null && unit.group(busy, WAIT).isEmpty()) {
            timeouts++;
            waits = WAITS_PER_STEP;
        }
        busy = null;
        bytes = 0;
        lockOutOtherOperators(unit);
        while (!pending.isEmpty() && busy == null && bytes < BYTES_PER_TRANSACTION) {
            applyNext(statements);
        }
        if (tally.done() > committed) {
            entry.write(unit, tally.done());
        }
        return tally.done();
    }

    private void applyNext(Statements statements) {
        RepairStep step = pending.getFirst();
        Outcome outcome = outcomeOf(step, statements);
        if (outcome instanceof Outcome.Busy locked && waits++ < WAITS_PER_STEP && timeouts < MOST_TIMEOUTS) {
            busy = locked.group();
            return;
        }
        tally.add(
                step,
                outcome instanceof Outcome.Busy
                        ? new Outcome.Left(BulkRepair.Obstacle.LOCKED, "Its group is locked.")
                        : outcome);
        bytes += outcome instanceof Outcome.Done done ? done.bytes() : 0;
        pending.removeFirst();
        waits = 0;
    }

    private Outcome outcomeOf(RepairStep step, Statements statements) {
        UnitOfWork unit = statements.unit();
        Optional<Outcome.Left> obstacle = tally.heldBack(step).or(() -> step.obstacle(unit.store(), unit.catalog()));
        try {
            if (obstacle.isPresent()) {
                return obstacle.get();
            }
            return tally.exceeds(step)
                    ? Outcome.Left.refused("It is beyond the number that was counted.")
                    : step.apply(statements);
        } catch (BrokerException e) {
            if (Transaction.isRolledBackBy(e)
                    || (e.errorNumber() >= BrokerException.STORE_FAILED
                            && e.errorNumber() != BrokerException.QUEUE_FULL)) {
                throw e;
            }
            return new Outcome.Left(
                    e.errorNumber() == BrokerException.QUEUE_FULL
                            ? BulkRepair.Obstacle.QUEUE_FULL
                            : BulkRepair.Obstacle.REFUSED,
                    String.valueOf(e.getMessage()));
        }
    }
}
