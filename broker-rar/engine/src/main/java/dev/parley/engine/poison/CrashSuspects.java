package dev.parley.engine.poison;

import dev.parley.engine.model.Message;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.work.Candidate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a message that kills the process. Thread-safe.
 *
 * <p>After an unclean stop, each attempt at a queue's first messages is stored before it is made. So is one at a message
 * that another node has left marked. An attempt that is found unfinished counts as a failure, and its message is from
 * then on tried while no other such message is. Only an attempt of that second sort can lead to the poison action, so a
 * message that merely ran beside the killer is not given up.
 */
public final class CrashSuspects {

    /** A killer further back comes to the front, as those before it commit. */
    private static final int FIRST_MESSAGES = 100;

    /** A consumer that keeps a message for longer than this does not hold up the others. */
    private static final long LONGEST_TURN_MILLIS = 60_000;

    private final Catalogs catalogs;
    private final MonotonicClock clock;
    private final StoredAttempts attempts;
    private final Map<Integer, Integer> storedByQueue = new ConcurrentHashMap<>();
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
     * Whether an attempt at it is stored first, and a listener gets it alone.
     *
     * @param hadElsewhere whether another node has had it and never counted that
     */
    boolean isSuspect(Candidate candidate, boolean hadElsewhere) {
        return isRepeated(candidate)
                || ((hadElsewhere || mayHaveBeenDelivered(candidate.message()))
                        && storedByQueue.getOrDefault(queueOf(candidate), 0) < FIRST_MESSAGES);
    }

    StoredAttempts attempts() {
        return attempts;
    }

    /** Whether an earlier attempt at it was found unfinished. */
    boolean isRepeated(Candidate candidate) {
        return attempts.isRepeated(candidate);
    }

    /** Whether the transaction with these receipts may try a message that {@linkplain #isRepeated is repeated}. */
    synchronized boolean takeTurn(ConsumedMessages asker) {
        if (turn != asker && (turn == null || clock.millis() >= turnUntil)) {
            turn = asker;
            turnUntil = clock.millis() + LONGEST_TURN_MILLIS;
        }
        return turn == asker;
    }

    /** Stores that an attempt begins. Returns false if the store would not take that. */
    boolean begin(Candidate candidate) {
        boolean stored = attempts.begin(candidate);
        // After a refusal the pool may be full of transactions that all wait here, and the next ones must not.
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
    void noteIfExiting(@Nullable Thread delivering, ConsumedMessages consumed) {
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

    private int queueOf(Candidate candidate) {
        return catalogs.current()
                .ownQueueOf(candidate.dialog().terms().service())
                .id();
    }
}
