package dev.parley.engine.poison;

import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.model.Message;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.work.Candidate;

/**
 * Works out how long a group waits after a failed attempt. Thread-safe.
 *
 * <p>The queue's options give the pause, which is the same on every node. An outage lengthens or ends it only on the
 * node that sees the outage.
 */
final class RetryPauses {

    /** The pause after a rollback for lack of room, and after a last attempt. */
    static final long SHORT_MILLIS = 1_000;

    /** A failure further in the future than this was timed by a wrong clock, and must not hold its group until then. */
    private static final long CLOCK_SKEW_MILLIS = 30_000;

    private final MonotonicClock clock;
    private final OutageDetector outages;

    RetryPauses(MonotonicClock clock, OutageDetector outages) {
        this.clock = clock;
        this.outages = outages;
    }

    /**
     * The pause while the queue's poison action is held back for an outage.
     *
     * @param last whether the action would otherwise be due
     */
    long duringOutage(Queue queue, int attempts, boolean last) {
        PoisonHandling handling = queue.poisonHandling();
        long pause = last
                ? Math.max(SHORT_MILLIS, handling.pauseAfter(attempts - 1, true))
                : handling.pauseAfter(attempts, true);
        if (handling.backoff() != null || handling.maxBackoff() != null) {
            return pause;
        }
        return Math.max(
                attempts >= handling.maxAttempts() ? handling.longestPause() : pause,
                outages.leastPause(queue.id(), false));
    }

    /** Lengthens a pause while retries leave the queue's readers no time for the messages behind them. */
    long yielding(Queue queue, long pause) {
        return Math.max(pause, outages.leastPause(queue.id(), true));
    }

    /**
     * The part of a pause that is skipped. After its second failure a batch is received one message at a time, and its
     * good messages need not wait.
     */
    long waivedForBatch(Queue queue, ConsumedMessages batch) {
        PoisonHandling handling = queue.poisonHandling();
        boolean isWaived = batch.count() > 1 && batch.mostFailures() == 1 && handling.backoff() == null;
        return isWaived ? handling.pauseAfter(2, batch.isPaced()) : 0;
    }

    /** The rest of a message's pause. It is computed from the stored failure, so it holds across nodes and restarts. */
    long left(Queue queue, Candidate candidate, boolean paced) {
        Message.Failures failures = candidate.message().failures();
        if (failures.count() == 0) {
            return 0;
        }
        int attempts = queue.attemptsOf(
                candidate.dialog().terms().handle(), candidate.message().sequence(), failures.count());
        long pause = awaitsAction(queue, attempts, failures)
                ? SHORT_MILLIS
                : queue.poisonHandling().pauseAfter(attempts, paced);
        long since = clock.since(failures.lastAt());
        return since > -CLOCK_SKEW_MILLIS ? Math.max(0, pause - Math.max(0, since)) : 0;
    }

    /**
     * Whether the end of an outage has cut the message's default pause short. If that early attempt fails, it is not
     * counted.
     */
    boolean isCutShort(Queue queue, Candidate candidate) {
        return queue.poisonHandling().backoff() == null
                && outages.hasRecoveredWithin(
                        queue.id(), clock.since(candidate.message().failures().lastAt()));
    }

    /** After a last attempt, the node that made it needs a moment to take the poison action. */
    private static boolean awaitsAction(Queue queue, int attempts, Message.Failures failures) {
        Queue.Poisoning disabled = queue.lastPoisoning();
        return queue.poisonHandling().actsAfter(attempts) && (disabled == null || disabled.at() < failures.lastAt());
    }
}
