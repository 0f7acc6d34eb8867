package dev.parley.engine.poison;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.mailbox.PacedScan;
import dev.parley.engine.model.Message;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.work.Candidate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a message that crashes the process. Thread-safe.
 *
 * <p>After an unclean stop, each attempt at a queue's first messages is stored before it is made. So is an attempt at a
 * message that another node has left marked as delivered. An attempt that is later found unfinished counts as a
 * failure, and its message is then <em>repeated</em>: it is tried while no other repeated message is. Only a crash in
 * such an attempt can lead to the poison action, so a message that merely ran at the same time is not given up.
 */
public final class CrashSuspects {

    /**
     * How many attempts are stored for each queue. A crashing message further back moves up as those before it commit.
     */
    private static final int FIRST_MESSAGES = 100;

    /** After this long, the next repeated message is tried even if a consumer still has the last one. */
    private static final long LONGEST_TURN_MILLIS = 60_000;

    private final Catalogs catalogs;
    private final MonotonicClock clock;
    private final StoredAttempts attempts;
    private final Map<Integer, Integer> storedByQueue = new ConcurrentHashMap<>();
    private final PacedScan scan = new PacedScan();
    private volatile long stoppedAt = Long.MIN_VALUE;
    private volatile @Nullable ConsumedMessages turn;
    private long turnUntil;
    private volatile boolean exited;

    public CrashSuspects(Catalogs catalogs, MonotonicClock clock, StoredAttempts attempts) {
        this.catalogs = catalogs;
        this.clock = clock;
        this.attempts = attempts;
    }

    void suspectBefore(long uncleanStop) {
        if (uncleanStop != stoppedAt) {
            storedByQueue.clear();
            stoppedAt = uncleanStop;
        }
    }

    boolean mayHaveBeenDelivered(Message message) {
        return message.enqueuedAt() < stoppedAt;
    }

    /**
     * Whether the message may have caused a crash. If so, its attempt is stored first, and a listener gets it alone.
     *
     * @param hadElsewhere whether another node received it and never counted that delivery
     */
    boolean isSuspect(Candidate candidate, boolean hadElsewhere) {
        return isRepeated(candidate)
                || ((hadElsewhere || mayHaveBeenDelivered(candidate.message()))
                        && storedByQueue.getOrDefault(queueOf(candidate), 0) < FIRST_MESSAGES);
    }

    StoredAttempts attempts() {
        return attempts;
    }

    /** Whether an earlier attempt at the message was found unfinished. */
    boolean isRepeated(Candidate candidate) {
        return attempts.isRepeated(candidate);
    }

    /**
     * Whether the asking transaction may try a {@linkplain #isRepeated repeated} message. One transaction may at a
     * time.
     */
    synchronized boolean takeTurn(ConsumedMessages asker) {
        if (turn != asker && (turn == null || clock.millis() >= turnUntil)) {
            turn = asker;
            turnUntil = clock.millis() + LONGEST_TURN_MILLIS;
        }
        return turn == asker;
    }

    /** Stores that an attempt begins. Returns false if the store has failed. */
    boolean begin(Candidate candidate) {
        boolean stored = attempts.begin(candidate);
        if (!storedByQueue.containsKey(queueOf(candidate))) {
            forgetGoneMailboxes();
        }
        // A failure uses up the queue's allowance. The pool may be full of transactions that all wait here for a second
        // connection, and the next ones must not join them.
        storedByQueue.merge(queueOf(candidate), stored ? 1 : FIRST_MESSAGES, Integer::sum);
        return stored;
    }

    /** The transaction is over, and the process has survived it. */
    void finished(ConsumedMessages consumed, boolean committed) {
        attempts.finished(consumed, committed);
        if (turn == consumed) {
            synchronized (this) {
                turn = turn == consumed ? null : turn;
            }
        }
    }

    /** A delivery that calls {@link System#exit} has crashed the process, even if a shutdown hook closes the broker. */
    void detectExit(@Nullable Thread delivering, ConsumedMessages consumed) {
        boolean exiting = delivering != null
                && Stream.of(delivering.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                                && frame.getMethodName().equals("exit"));
        if (exiting) {
            exited = true;
            // The stored attempts must stay, so that the next start counts them.
            consumed.storedAttempts().clear();
        }
    }

    boolean hasExitedDuringDelivery() {
        return exited;
    }

    public void forgetDropped(Catalog catalog) {
        storedByQueue.keySet().removeIf(queue -> catalog.hasDropped(catalog.queues(), queue));
    }

    private synchronized void forgetGoneMailboxes() {
        Catalog catalog = catalogs.current();
        scan.removeIf(storedByQueue.keySet(), queue -> queue >= Mailbox.FIRST_ID && !catalog.exists(queue));
    }

    private int queueOf(Candidate candidate) {
        return catalogs.current()
                .ownQueueOf(candidate.dialog().terms().service())
                .id();
    }
}
