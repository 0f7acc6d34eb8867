package dev.parley.engine.catalog.object;

import dev.parley.BrokerException;
import org.jspecify.annotations.Nullable;

/**
 * A queue's POISON_MESSAGE_HANDLING clause. Times are in milliseconds.
 *
 * @param backoff the pause after a first failure, which then doubles; if null, listeners and JMS consumers have default
 *     pauses, and a RECEIVE has none
 * @param maxBackoff the longest pause; if null, the greater of 30 seconds and {@code backoff}, or without that the
 *     longest default pause
 */
public record PoisonHandling(
        boolean enabled,
        Action action,
        int maxAttempts,
        @Nullable Integer backoff,
        @Nullable Integer maxBackoff) {

    public static final PoisonHandling DEFAULT = new PoisonHandling(true, Action.DISABLE_QUEUE, 5, null, null);

    /** The rule for queues that no script defines. They must never be disabled, as nobody could enable them again. */
    public static final PoisonHandling DEAD_LETTERING = new PoisonHandling(true, Action.DEAD_LETTER, 10, null, null);

    /** The service that {@link Action#DEAD_LETTER} sends to. */
    public static final String DEAD_LETTERS = "DLQ";

    // The second attempt follows at once, and the later pauses add up to about two minutes. They are 5, 25 and 95
    // seconds with few attempts, and 1, 2, 4, 8, 16 and three times 30 seconds with many.
    private static final int[] FEW_ATTEMPTS_PAUSES = {0, 5_000, 25_000, 95_000};
    private static final int[] MANY_ATTEMPTS_PAUSES = {0, 1_000, 2_000, 4_000, 8_000, 16_000, 30_000};
    private static final int MANY_ATTEMPTS = 10;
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

    /**
     * Whether the action is due. It is due at each multiple of MAX_ATTEMPTS, so a message that is retried after the
     * action gets a full set of attempts.
     */
    public boolean actsAfter(int failures) {
        return enabled && failures > 0 && failures % maxAttempts == 0;
    }

    /**
     * Whether a message must be received without others of its queue, so that a further failure is known to be its own.
     */
    public boolean isTriedAlone(int failures) {
        return failures >= (enabled ? Math.min(2, maxAttempts - 1) : 2);
    }

    /**
     * How long a message's group waits after this many failures.
     *
     * @param paced whether the receiver is a listener or a JMS consumer, to which the default pauses apply
     */
    public long pauseAfter(int failures, boolean paced) {
        int streak = enabled ? failures % maxAttempts : failures;
        if (streak == 0 || (backoff == null && !paced)) {
            return 0;
        }
        int[] defaults = defaultPauses();
        return Math.min(
                longestPause(),
                backoff != null
                        ? (long) backoff << Math.min(streak - 1, 31)
                        : defaults[Math.min(streak, defaults.length) - 1]);
    }

    public long longestPause() {
        if (maxBackoff != null) {
            return maxBackoff;
        }
        int[] defaults = defaultPauses();
        return backoff != null ? Math.max(backoff, DEFAULT_MAX_BACKOFF) : defaults[defaults.length - 1];
    }

    private int[] defaultPauses() {
        return enabled && maxAttempts < MANY_ATTEMPTS ? FEW_ATTEMPTS_PAUSES : MANY_ATTEMPTS_PAUSES;
    }
}
