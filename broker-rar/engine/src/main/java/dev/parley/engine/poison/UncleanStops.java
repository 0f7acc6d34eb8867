package dev.parley.engine.poison;

import dev.parley.BrokerException;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.node.NodeLeases;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.Changes;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.RunningNodeRow;
import dev.parley.engine.table.Tables;
import dev.parley.engine.table.UncleanStopRow;
import dev.parley.engine.work.OwnTransactions;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out that a node has stopped with deliveries that may have been under way. Thread-safe.
 *
 * <p>A node keeps a row while it runs, and removes it when it stops cleanly. On a store for one node, any other such
 * row is from a crash. In a cluster, a row is from a crash if its process has gone or, on another host, if its lease
 * has expired.
 */
public final class UncleanStops {

    /** The processes of the host that the broker runs on. */
    public interface Processes {

        /** Names this process among all, on any host and at any time. */
        String self();

        /** Empty for a process of another host. */
        Optional<Boolean> isRunning(String process);
    }

    private static final Logger LOG = LoggerFactory.getLogger(UncleanStops.class);

    private static final UUID LATEST = new UUID(0, 1);

    private final StoreReads reads;
    private final OwnTransactions transactions;
    private final MonotonicClock clock;
    private final CrashSuspects suspects;
    private final PoisonHandler poison;
    private final NodeLeases leases;
    private @Nullable Processes processes;

    private long nextCheck = Long.MIN_VALUE;

    public UncleanStops(
            StoreReads reads,
            OwnTransactions transactions,
            MonotonicClock clock,
            CrashSuspects suspects,
            PoisonHandler poison,
            NodeLeases leases) {
        this.reads = reads;
        this.transactions = transactions;
        this.clock = clock;
        this.suspects = suspects;
        this.poison = poison;
        this.leases = leases;
    }

    /**
     * Call before this node delivers messages. If the store cannot be written yet, the sweeper makes the check later.
     */
    public synchronized void start(Processes host) {
        processes = host;
        try {
            checkIfDue();
        } catch (BrokerException e) {
            LOG.debug("The check for an unclean stop is made later.", e);
        }
    }

    public synchronized void checkIfDue() {
        Processes host = processes;
        if (host == null || clock.millis() < nextCheck) {
            return;
        }
        if (reads.store().servesSeveralNodes()) {
            leases.renewIfDue();
        }
        RunningNodeRow own = new RunningNodeRow(leases.node(), host.self());
        List<RunningNodeRow> nodes = reads.rows(Tables.RUNNING_NODE).toList();
        List<RunningNodeRow> gone = nodes.stream()
                .filter(node -> !node.id().equals(own.id()) && hasGone(node, host))
                .toList();
        Optional<Long> latest = transactions.call(unit -> {
            // Another node removes the row if this one was silent for too long.
            if (!nodes.contains(own)) {
                unit.rows().put(own);
            }
            // Nodes that notice the same stop must not wait for each other's rows.
            if (!gone.isEmpty() && unit.tryLock(LATEST)) {
                gone.forEach(node -> unit.rows().delete(Tables.RUNNING_NODE, node.id()));
                unit.rows().put(new UncleanStopRow(LATEST, unit.now()));
                LOG.warn(
                        "A node of this broker did not stop cleanly. The messages that it may have had are flagged as redelivered.");
            }
            return unit.rows().get(Tables.UNCLEAN_STOP, LATEST).map(UncleanStopRow::noticedAt);
        });
        latest.ifPresent(suspects::suspectBefore);
        boolean complete = poison.countUnfinishedAttempts(nextCheck == Long.MIN_VALUE);
        nextCheck = complete && !reads.store().servesSeveralNodes()
                ? Long.MAX_VALUE
                : clock.millis() + NodeLeases.RENEW_MILLIS;
    }

    /** Records a clean stop. Call after the last transaction, once the counts of deliveries are stored. */
    public synchronized void stop() {
        if (processes == null || suspects.hasExitedDuringDelivery()) {
            return;
        }
        processes = null;
        Changes changes = new Changes();
        changes.rows().add(RowChange.delete(Tables.RUNNING_NODE, leases.node()));
        suspects.attempts()
                .survived()
                .forEach(dialog -> changes.rows().add(RowChange.delete(Tables.DELIVERY_ATTEMPT, dialog)));
        try {
            reads.store().begin().commit(changes);
        } catch (BrokerException e) {
            LOG.debug("This stop will count as unclean.", e);
        }
    }

    private boolean hasGone(RunningNodeRow node, Processes host) {
        return !reads.store().servesSeveralNodes()
                || !host.isRunning(node.process()).orElseGet(() -> !leases.hasLapsed(node.id()));
    }
}
