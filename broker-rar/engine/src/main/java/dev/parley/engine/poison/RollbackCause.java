package dev.parley.engine.poison;

import dev.parley.BrokerException;
import dev.parley.engine.model.FailureText;
import dev.parley.engine.store.StoreBusyException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a transaction that received messages was rolled back.
 *
 * @param counts false if the messages cannot be at fault: a shutdown, a deadlock or an outage of the store
 */
public record RollbackCause(String reason, @Nullable Throwable exception, boolean counts) {

    /** A chain of causes can be circular. */
    private static final int MOST_CAUSES = 32;

    public static RollbackCause of(String reason) {
        return new RollbackCause(reason, null, true);
    }

    public static RollbackCause of(Throwable exception) {
        return new RollbackCause(exception.toString(), exception, true);
    }

    /** A failure that is not held against the messages. */
    public static RollbackCause excused(Throwable exception) {
        return of(exception).asExcused();
    }

    public static RollbackCause excused(String reason) {
        return new RollbackCause(reason, null, false);
    }

    /** Whether a SEND to a full queue is among the causes. */
    boolean metFullQueue() {
        return causes().anyMatch(cause ->
                cause instanceof BrokerException refusal && refusal.errorNumber() == BrokerException.QUEUE_FULL);
    }

    /** Whether a timeout while waiting for one of the store's connections is among the causes. */
    boolean metFullPool() {
        return causes().anyMatch(StoreBusyException.class::isInstance);
    }

    /** The same reason, but not held against the messages. */
    public RollbackCause asExcused() {
        return new RollbackCause(reason, exception, false);
    }

    /** Chooses between this cause, which the transaction recorded, and the one that a listener's reader reports. */
    RollbackCause or(@Nullable RollbackCause reported) {
        // A commit that Parley refused has a better reason than the container's report that the commit failed.
        return reported == null || !counts || (exception != null && reported.counts) ? this : reported;
    }

    private Stream<Throwable> causes() {
        return Stream.iterate(exception, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
    }

    /** One line for the log, with the root cause first. */
    public String summary() {
        return exception == null ? reason : FailureText.summary(exception);
    }

    /** The text that is stored with the message. */
    String text() {
        return exception == null ? FailureText.stored(reason) : FailureText.stored(exception);
    }
}
