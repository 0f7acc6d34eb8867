package dev.parley.postgres.connection;

import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings by which PostgreSQL or PgBouncer stops work that takes too long. None of them means an outage. */
public enum TimeLimit {
    IDLE_IN_TRANSACTION("PostgreSQL's idle_in_transaction_session_timeout"),
    TRANSACTION("PostgreSQL's transaction_timeout"),
    STATEMENT("PostgreSQL's statement_timeout"),
    LOCK("PostgreSQL's lock_timeout"),
    IDLE_SESSION("PostgreSQL's idle_session_timeout"),
    POOLER_IDLE_IN_TRANSACTION("PgBouncer's idle_transaction_timeout"),
    POOLER_TRANSACTION("PgBouncer's transaction_timeout"),
    POOLER_STATEMENT("PgBouncer's query_timeout");

    private final String setting;

    TimeLimit(String setting) {
        this.setting = setting;
    }

    /** The limit that a failure or one of its causes reports. */
    public static Optional<TimeLimit> reportedBy(@Nullable Throwable failure) {
        return Faults.sqlCauses(failure)
                .flatMap(cause -> Stream.ofNullable(of(cause)))
                .findFirst();
    }

    /** Whether it bounds the time that the application takes between Parley's statements. */
    public boolean boundsTransaction() {
        return this == IDLE_IN_TRANSACTION
                || this == TRANSACTION
                || this == POOLER_IDLE_IN_TRANSACTION
                || this == POOLER_TRANSACTION;
    }

    public boolean boundsStatement() {
        return this == STATEMENT || this == POOLER_STATEMENT;
    }

    String explanation() {
        return setting + " ran out, so the transaction is rolled back. "
                + (boundsTransaction() || boundsStatement() ? "Do less in one transaction, or raise" : "Raise")
                + " that setting for the user that Parley connects as.";
    }

    // The text decides where the state cannot: a cancel request and NOWAIT share two of the states, and PgBouncer has
    // one for all its errors.
    private static @Nullable TimeLimit of(SQLException failure) {
        String message = Faults.reason(failure);
        return switch (String.valueOf(failure.getSQLState())) {
            case "25P03" -> IDLE_IN_TRANSACTION;
            case "25P04" -> TRANSACTION;
            case "57P05" -> IDLE_SESSION;
            case "57014" -> message.contains("user request") ? null : STATEMENT;
            case "55P03" -> message.contains("could not obtain lock") ? null : LOCK;
            case "08P01" ->
                switch (message) {
                    case "idle transaction timeout" -> POOLER_IDLE_IN_TRANSACTION;
                    case "transaction timeout" -> POOLER_TRANSACTION;
                    case "query timeout", "query_timeout" -> POOLER_STATEMENT;
                    default -> null;
                };
            default -> null;
        };
    }
}
