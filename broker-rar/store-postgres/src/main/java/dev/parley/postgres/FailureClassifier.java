package dev.parley.postgres;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.postgres.connection.Faults;
import dev.parley.postgres.connection.TimeLimit;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a transaction that took longer than the database allows from one that an outage broke. For one thread at a time.
 *
 * <p>Both lose their connection. The first would do so at every attempt, so it must count against its messages.
 */
final class FailureClassifier {

    private static final Logger LOG = LoggerFactory.getLogger(FailureClassifier.class);

    private final Faults faults;
    private final TransactionTimes times = new TransactionTimes();
    private @Nullable BrokerException exceeded;

    /** Whether a time limit has stopped one of Parley's statements through no fault of the application's. */
    private boolean excused;

    FailureClassifier(Faults faults) {
        this.faults = faults;
    }

    TransactionTimes times() {
        return times;
    }

    /**
     * Translates a failure. {@code writes} is true for the statement that stores the application's changes: its
     * duration depends on their amount, so its timeout counts against the messages.
     */
    BrokerException statementFailed(SQLException failure, boolean writes) {
        if (!detectExceeded(failure, writes)) {
            excused |= TimeLimit.reportedBy(failure).isPresent();
            return faults.translate(failure);
        }
        return requireNonNull(exceeded);
    }

    void rollbackFailed(SQLException failure) {
        if (!excused && !detectExceeded(failure, false)) {
            faults.notice(failure);
        }
        LOG.debug("The connection is gone, and its transaction with it.", failure);
    }

    /**
     * The time limit that one of Parley's statements exceeded, if that counts against the messages. Call after the
     * rollback.
     */
    Optional<BrokerException> timeLimit() {
        return Optional.ofNullable(exceeded);
    }

    /**
     * As {@link #timeLimit}, but the application's own SQL or the container's rollback may have met the limit instead.
     */
    Optional<BrokerException> timeLimitOnSharedConnection(
            @Nullable Throwable failure, BooleanSupplier connectionWasLost) {
        if (exceeded != null || excused || !hadUnbrokenContact()) {
            return timeLimit();
        }
        return TimeLimit.reportedBy(failure)
                .filter(limit -> limit != TimeLimit.IDLE_SESSION)
                .or(() -> times.limitReached().filter(limit -> connectionWasLost.getAsBoolean()))
                .map(limit -> faults.exceeded(limit, failure));
    }

    private boolean detectExceeded(SQLException failure, boolean writes) {
        if (exceeded == null && hadUnbrokenContact()) {
            exceeded = TimeLimit.reportedBy(failure)
                    .or(() -> times.limitReached().filter(limit -> Faults.isOutage(failure)))
                    .filter(limit -> limit.boundsTransaction() || (writes && limit.boundsStatement()))
                    .map(limit -> faults.exceeded(limit, failure))
                    .orElse(null);
        }
        return exceeded != null;
    }

    /** An outage or a frozen node makes any transaction slow, so a time limit counts only if there was neither. */
    private boolean hadUnbrokenContact() {
        return faults.contact().hasLasted(times.age());
    }
}
