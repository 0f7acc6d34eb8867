package dev.parley.engine.catalog;

import dev.parley.BrokerException;
import org.jspecify.annotations.Nullable;

/**
 * A queue's POISON_MESSAGE_HANDLING clause. Times are in milliseconds.
 *
 * @param backoff the pause after a first failure, which then doubles; if null, only listeners pause, for a second
 * @param maxBackoff the longest pause; if null, 30 seconds or the first pause
 */
public record PoisonHandling(
        boolean enabled,
        Action action,
        int maxAttempts,
        @Nullable Integer backoff,
        @Nullable Integer maxBackoff) {

    public static final PoisonHandling DEFAULT = new PoisonHandling(true, Action.DISABLE_QUEUE, 5, null, null);

    /** Stock JMS listeners expect a queue to keep going. */
    public static final PoisonHandling FOR_JMS = new PoisonHandling(true, Action.DEAD_LETTER, 10, null, null);

    /** The service that {@link Action#DEAD_LETTER} sends to. */
    public static final String DEAD_LETTERS = "DLQ";

    // 1, 2, 4 and 8 seconds: the fifth attempt comes 15 seconds after the first, and outlasts a short outage.
    private static final int LISTENERS_BACKOFF = 1_000;
    private static final int DEFAULT_MAX_BACKOFF = 30_000;

    /** What happens when a message has failed {@code maxAttempts} times. The names are a stored format. */
    public enum Action {
        DISABLE_QUEUE,
        PARK,
        END_DIALOG,
        DEAD_LETTER
    }

    public PoisonHandling {
        if (maxAttempts < 1) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT, "MAX_ATTEMPTS is " + maxAttempts + ". Give 1 or more.");
        }
        if ((backoff != null && backoff < 0) || (maxBackoff != null && maxBackoff < 0)) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT, "BACKOFF and MAX_BACKOFF are milliseconds. Give 0 or more.");
        }
    }

    public PoisonHandling withEnabled(boolean status) {
        return new PoisonHandling(status, action, maxAttempts, backoff, maxBackoff);
    }

    /** A multiple, so that a queue that is enabled again gives the message a full set of new attempts. */
    public boolean disablesQueueAt(int failures) {
        return enabled && action == Action.DISABLE_QUEUE && failures % maxAttempts == 0;
    }

    /** Whether a message with this many failures is kept from every reader. */
    public boolean quarantines(int failures) {
        return enabled && action != Action.DISABLE_QUEUE && failures >= maxAttempts;
    }

    /** How long a message's group waits after this many failures. */
    public long pauseAfter(int failures, boolean listener) {
        int streak = enabled && action == Action.DISABLE_QUEUE ? failures % maxAttempts : failures;
        long first = backoff != null ? backoff : (listener ? LISTENERS_BACKOFF : 0);
        long longest = maxBackoff != null ? maxBackoff : Math.max(first, DEFAULT_MAX_BACKOFF);
        return streak == 0 || quarantines(failures) ? 0 : Math.min(longest, first << Math.min(streak - 1, 31));
    }
}
