package dev.parley.engine.poison;

import dev.parley.BrokerException;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Note;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.node.NodeLeases;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.Changes;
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
 * <p>A node keeps a note while it runs, and removes it when it stops cleanly. On a store for one node, any other such
 * note is from a crash. Elsewhere it is if its process has gone or, for another host's, if its lease has lapsed.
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

    /** A node's note. */
    private record Run(UUID node, String process) {

        static Run decode(UUID node, Content note) {
            return new Run(node, new Fields(note).text());
        }

        Note note() {
            return new Note(Note.Kind.RUNNING, node, Fields.encode(new byte[0], process));
        }
    }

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

    /** For a node that may deliver messages, before it does. If the store cannot be written yet, the sweeper goes on. */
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
        Run own = new Run(leases.node(), host.self());
        List<Run> runs = reads.notes(Note.Kind.RUNNING, Run::decode).toList();
        List<Run> gone = runs.stream()
                .filter(run -> !run.node().equals(own.node()) && hasGone(run, host))
                .toList();
        Optional<Long> latest = transactions.call(unit -> {
            // Another node removes the note if this one was silent for too long.
            if (!runs.contains(own)) {
                unit.notes().set(own.note());
            }
            // Nodes that notice the same stop must not wait for each other's rows.
            if (!gone.isEmpty() && unit.tryLock(LATEST)) {
                gone.forEach(run -> unit.notes().set(Note.Kind.RUNNING, run.node(), null));
                unit.notes().set(Note.Kind.UNCLEAN_STOP, LATEST, Fields.encode(new byte[0], unit.now()));
                LOG.warn(
                        "A node of this broker did not stop cleanly. The messages that it may have had are flagged as redelivered.");
            }
            return unit.notes().get(Note.Kind.UNCLEAN_STOP, LATEST).map(note -> new Fields(note).number());
        });
        latest.ifPresent(suspects::suspectBefore);
        boolean complete = poison.countUnfinishedAttempts(nextCheck == Long.MIN_VALUE);
        nextCheck = complete && !reads.store().servesSeveralNodes()
                ? Long.MAX_VALUE
                : clock.millis() + NodeLeases.RENEW_MILLIS;
    }

    /** The engine takes no more transactions by now, and has stored the counts of its deliveries. */
    public synchronized void stop() {
        if (processes == null || suspects.hasExitedDuringDelivery()) {
            return;
        }
        processes = null;
        Changes changes = new Changes();
        changes.notes().add(new Note(Note.Kind.RUNNING, leases.node(), null));
        suspects.attempts()
                .survived()
                .forEach(dialog -> changes.notes().add(new Note(Note.Kind.ATTEMPT, dialog, null)));
        try {
            reads.store().begin().commit(changes);
        } catch (BrokerException e) {
            LOG.debug("This stop will count as unclean.", e);
        }
    }

    private boolean hasGone(Run run, Processes host) {
        return !reads.store().servesSeveralNodes()
                || !host.isRunning(run.process()).orElseGet(() -> !leases.hasLapsed(run.node()));
    }
}
