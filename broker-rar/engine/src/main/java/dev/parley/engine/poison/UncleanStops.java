package dev.parley.engine.poison;

import dev.parley.BrokerException;
import dev.parley.engine.Engine;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Note;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.node.NodeLeases;
import dev.parley.engine.store.Changes;
import dev.parley.engine.view.Views;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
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

    private final Engine engine;
    private final MonotonicClock clock;
    private final CrashSuspects suspects;
    private final NodeLeases leases;
    private @Nullable Processes processes;
    private volatile boolean exited;
    private long nextCheck = Long.MIN_VALUE;

    public UncleanStops(Engine engine, MonotonicClock clock, CrashSuspects suspects, NodeLeases leases) {
        this.engine = engine;
        this.clock = clock;
        this.suspects = suspects;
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
        if (engine.store().servesSeveralNodes()) {
            leases.renewIfDue();
        }
        Run own = new Run(leases.node(), host.self());
        List<Run> runs =
                new Views(engine).notes(Note.Kind.RUNNING, Run::decode).stream().toList();
        List<Run> gone = runs.stream()
                .filter(run -> !run.node().equals(own.node()) && hasGone(run, host))
                .toList();
        Optional<Long> latest = engine.runAlone(statements -> {
            // Another node removes the note if this one was silent for too long.
            if (!runs.contains(own)) {
                statements.notes().set(own.note());
            }
            // Nodes that notice the same stop must not wait for each other's rows.
            if (!gone.isEmpty() && statements.tryLock(LATEST)) {
                gone.forEach(run -> statements.notes().set(Note.Kind.RUNNING, run.node(), null));
                statements.notes().set(Note.Kind.UNCLEAN_STOP, LATEST, Fields.encode(new byte[0], engine.now()));
                LOG.warn(
                        "A node of this broker did not stop cleanly. The messages that it may have had are flagged as redelivered.");
            }
            return statements.notes().get(Note.Kind.UNCLEAN_STOP, LATEST).map(note -> new Fields(note).number());
        });
        latest.ifPresent(suspects::suspectBefore);
        boolean complete = suspects.attempts().countUnfinished(nextCheck == Long.MIN_VALUE);
        nextCheck = complete && !engine.store().servesSeveralNodes()
                ? Long.MAX_VALUE
                : clock.millis() + NodeLeases.RENEW_MILLIS;
    }

    /** Whether a thread has called {@link System#exit}, and waits for the shutdown hooks. */
    public static boolean isExiting(@Nullable Thread thread) {
        return thread != null
                && Stream.of(thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                                && frame.getMethodName().equals("exit"));
    }

    /** The delivery of these messages has ended the process. That is a crash, even if a shutdown hook closes the broker. */
    public void exitedDuring(ConsumedMessages consumed) {
        exited = true;
        consumed.storedAttempts().clear();
    }

    /** The engine takes no more transactions by now, and has stored the counts of its deliveries. */
    public synchronized void stop() {
        if (processes == null || exited) {
            return;
        }
        processes = null;
        Changes changes = new Changes();
        changes.notes().add(new Note(Note.Kind.RUNNING, leases.node(), null));
        suspects.attempts()
                .survived()
                .forEach(dialog -> changes.notes().add(new Note(Note.Kind.ATTEMPT, dialog, null)));
        try {
            engine.store().begin().commit(changes);
        } catch (BrokerException e) {
            LOG.debug("This stop will count as unclean.", e);
        }
    }

    private boolean hasGone(Run run, Processes host) {
        return !engine.store().servesSeveralNodes()
                || !host.isRunning(run.process()).orElseGet(() -> !leases.hasLapsed(run.node()));
    }
}
