package dev.parley.postgres;

import dev.parley.postgres.connection.TimeLimit;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares a transaction's duration with its session's time limits. For one thread at a time.
 *
 * <p>PostgreSQL says which limit has ended a session, but a reset of the socket or a container's rollback can lose that
 * message. The limit is then inferred from the times.
 */
final class TransactionTimes {

    /** Columns for a statement whose row goes to {@link #recordLimits}. The second setting is new in PostgreSQL 17. */
    static final String LIMITS = "current_setting('idle_in_transaction_session_timeout') AS idle_limit,"
            + " current_setting('transaction_timeout', true) AS transaction_limit";

    private boolean begun;
    private long firstStatement;
    private long lastStatement;
    private @Nullable String idleLimit;
    private @Nullable String transactionLimit;

    /** Records that a statement which was sent at this time has succeeded. */
    void recordStatement(long sentAt) {
        if (!begun) {
            begun = true;
            firstStatement = sentAt;
        }
        lastStatement = sentAt;
    }

    void recordLimits(ResultSet row) throws SQLException {
        idleLimit = row.getString("idle_limit");
        transactionLimit = row.getString("transaction_limit");
    }

    Duration age() {
        return begun ? since(firstStatement) : Duration.ZERO;
    }

    /** The limit that would have ended the session by now. */
    Optional<TimeLimit> limitReached() {
        if (begun && reaches(since(lastStatement), idleLimit)) {
            return Optional.of(TimeLimit.IDLE_IN_TRANSACTION);
        }
        return reaches(age(), transactionLimit) ? Optional.of(TimeLimit.TRANSACTION) : Optional.empty();
    }

    private static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }

    /** PostgreSQL shows a limit as a whole number with a unit, and none as 0. */
    private static boolean reaches(Duration time, @Nullable String limit) {
        if (limit == null || limit.equals("0")) {
            return false;
        }
        Duration unit = switch (limit.replaceAll("[0-9]", "")) {
            case "d" -> Duration.ofDays(1);
            case "h" -> Duration.ofHours(1);
            case "min" -> Duration.ofMinutes(1);
            case "s" -> Duration.ofSeconds(1);
            default -> Duration.ofMillis(1);
        };
        return time.compareTo(unit.multipliedBy(Long.parseLong(limit.replaceAll("[^0-9]", "")))) >= 0;
    }
}
