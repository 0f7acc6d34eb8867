package dev.parley.postgres.connection;

import dev.parley.BrokerException;
import dev.parley.engine.model.OutOfMemory;
import dev.parley.engine.store.StoreBusyException;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.postgres.script.Routines;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Translates PostgreSQL's failures into the broker's exceptions, and logs each outage once. Thread-safe. */
public final class Faults {

    static final String BAD_URL = "PY004";
    static final String POOL_FULL = "PY005";

    private static final Logger LOG = LoggerFactory.getLogger(Faults.class);
    private static final String WRONG_SETTING = "PY002";
    private static final String LOST_LOCK = "PY003";
    private static final String NO_PRIVILEGE = "42501";
    private static final String PROTOCOL_VIOLATION = "08P01";
    private static final String ABORTED_TRANSACTION = "25P02";

    /** A connection failure, a shutdown or start, too many connections, or a primary that has become a standby, or a session that a time limit has ended. */
    private static final List<String> OUTAGES = List.of("08", "57P", "53300", "25006", "25P03", "25P04");

    /** A refused login, an unknown database, a missing privilege. */
    private static final List<String> REFUSALS = List.of("28", "3D000", NO_PRIVILEGE, "08004", BAD_URL);

    /** PgBouncer gives all its errors the state of a protocol violation, so only the text distinguishes them. */
    private static final List<String> POOLER_REFUSALS =
            List.of("authentication failed", "no such database", "no such user");

    private static final List<String> DISK_FAULTS = List.of("53100", "58030");

    /** A missing table, function, column, schema or file; a corrupt table or index. */
    private static final List<String> DAMAGE = List.of("42P01", "42883", "42703", "3F000", "58P01", "XX001", "XX002");

    /** The driver puts each field of an error on a line of its own, after two spaces. */
    private static final Pattern DETAIL = Pattern.compile("(?s)\\n  Detail: (.*?)(\\n  |$)");

    private static final int MOST_CAUSES = 50;
    private static final long RECENT_OUTAGE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long LIMIT_WARNING_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final String store;
    private final UnbrokenContact contact = new UnbrokenContact();
    private final AtomicBoolean down = new AtomicBoolean();
    private volatile long backSince = System.nanoTime() - RECENT_OUTAGE_NANOS;
    private volatile long nextLimitWarning = System.nanoTime();

    public Faults(String store) {
        this.store = store;
    }

    /** Whether the connection is lost or cannot be made. */
    public static boolean isOutage(SQLException failure) {
        // A server that cannot write its log reports the disk's error and stops. The driver chains the lost connection
        // to it.
        SQLException next = failure.getNextException();
        return !isRefusal(failure)
                && ((has(failure, OUTAGES) && !isProtocolError(failure)) || (next != null && isOutage(next)));
    }

    private static boolean isRefusal(SQLException failure) {
        return has(failure, REFUSALS)
                || (has(failure, List.of(PROTOCOL_VIOLATION))
                        && POOLER_REFUSALS.stream().anyMatch(reason(failure)::contains));
    }

    /**
     * A protocol error at level ERROR is no outage, as the session survives. A pooler uses the same state, at FATAL,
     * when it drops a client.
     */
    private static boolean isProtocolError(SQLException failure) {
        return has(failure, List.of(PROTOCOL_VIOLATION))
                && String.valueOf(failure.getMessage()).startsWith("ERROR: ");
    }

    public static boolean isDiskFault(@Nullable Throwable failure) {
        return sqlCauses(failure).anyMatch(cause -> has(cause, DISK_FAULTS));
    }

    static Stream<SQLException> sqlCauses(@Nullable Throwable failure) {
        // The limit is for a chain of causes that has a loop.
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast);
    }

    public UnbrokenContact contact() {
        return contact;
    }

    /** Only an error from a server that is still connected proves a rollback. Otherwise the outcome is unknown. */
    public BrokerException translateCommit(SQLException failure) {
        return failure.getSQLState() == null || isOutage(failure) || OutOfMemory.isBehind(failure)
                ? outcomeUnknown(failure)
                : translate(failure);
    }

    public BrokerException translate(SQLException failure) {
        if (OutOfMemory.isBehind(failure)) {
            return OutOfMemory.inStore(store, failure);
        }
        Optional<TimeLimit> limit = TimeLimit.reportedBy(failure);
        if (limit.isPresent()) {
            return warnOf(exceeded(limit.get(), failure));
        }
        if (isOutage(failure)) {
            return unreachable(failure);
        }
        if (has(failure, List.of(POOL_FULL))) {
            return new StoreBusyException(store + " is busy: " + reason(failure), failure);
        }
        if (has(failure, List.of(WRONG_SETTING))) {
            return new BrokerException(
                    BrokerException.CONFIGURATION, "Parley cannot use " + store + ". " + reason(failure), failure);
        }
        if (has(failure, List.of(LOST_LOCK))) {
            return new BrokerException(BrokerException.TRANSACTION_STATE, reason(failure), failure);
        }
        if (has(failure, List.of(ABORTED_TRANSACTION))) {
            return new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "An SQL statement of the application failed earlier in this transaction, so PostgreSQL has rolled"
                            + " all of it back. Let that SQLException out, or guard the statement with a savepoint.",
                    failure);
        }
        return new BrokerException(
                BrokerException.STORE_FAILED, store + " failed: " + reason(failure) + remedy(failure), failure);
    }

    public BrokerException exceeded(TimeLimit limit, @Nullable Throwable cause) {
        return new BrokerException(BrokerException.STORE_FAILED, "In " + store + ", " + limit.explanation(), cause);
    }

    /** At start, a refused login or privilege is a configuration error, as waiting would not fix it. */
    public BrokerException translateAtStart(SQLException failure) {
        return isRefusal(failure)
                ? new BrokerException(
                        BrokerException.CONFIGURATION,
                        "Parley cannot use " + store + ": " + reason(failure)
                                + (has(failure, List.of(NO_PRIVILEGE))
                                        ? ". Grant the user that privilege. If it may not create the schema, have a DBA run Parley's DDL."
                                        : ". Check the URL, the user and the password."),
                        failure)
                : translate(failure);
    }

    private BrokerException outcomeUnknown(SQLException failure) {
        notice(failure);
        return new BrokerException(
                BrokerException.OUTCOME_UNKNOWN,
                "The connection to " + store + " was lost during a commit, which may or may not have happened. Check"
                        + " before repeating the transaction.",
                failure);
    }

    /**
     * Records an outage for a failure that is not thrown. The application's pool is affected even if ours recovers at
     * once.
     */
    public void notice(SQLException failure) {
        if (isOutage(failure) && TimeLimit.reportedBy(failure).isEmpty()) {
            unreachable(failure);
        }
    }

    public boolean isDown() {
        return down.get();
    }

    /** The application's pool may hand out dead connections for a while after the database is back. */
    public boolean wasDownLately() {
        return down.get() || System.nanoTime() - backSince < RECENT_OUTAGE_NANOS;
    }

    public void reached() {
        contact.confirm();
        if (down.get() && down.compareAndSet(true, false)) {
            backSince = System.nanoTime();
            LOG.info("Parley has reached {} again.", store);
        }
    }

    private BrokerException warnOf(BrokerException exceeded) {
        if (System.nanoTime() - nextLimitWarning >= 0) {
            nextLimitWarning = System.nanoTime() + LIMIT_WARNING_NANOS;
            LOG.warn("{} Nothing is lost.", exceeded.getMessage());
        }
        return exceeded;
    }

    private BrokerException unreachable(SQLException failure) {
        contact.lose();
        String message = "Parley cannot reach " + store + ": " + reason(failure);
        if (down.compareAndSet(false, true) && !isJvmExiting()) {
            LOG.warn(
                    "{} It keeps trying, and nothing is lost meanwhile.",
                    message.endsWith(".") ? message : message + ".");
        }
        return new StoreUnreachableException(message, failure);
    }

    private static String remedy(SQLException failure) {
        if (has(failure, DISK_FAULTS)) {
            return ". Check the free space and health of PostgreSQL's disk.";
        }
        if (has(failure, DAMAGE) && Routines.areNamedIn(reason(failure))) {
            return ". A newer release drops this one's functions when it upgrades the schema. Restart this server,"
                    + " with the newest release that has used the store. Restore a backup only if that start finds the schema damaged.";
        }
        return has(failure, DAMAGE) ? ". The schema is damaged. Stop the servers, and restore a backup." : "";
    }

    /** A server that shuts down may stop the datasource just before the adapter, which is no cause for a warning. */
    private static boolean isJvmExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException exiting) {
            return true;
        }
    }

    private static boolean has(SQLException failure, List<String> states) {
        String state = failure.getSQLState();
        return state != null && states.stream().anyMatch(state::startsWith);
    }

    // The first line of the message. The others only say where in Parley's functions it happened.
    static String reason(SQLException failure) {
        return String.valueOf(failure.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("^(ERROR|FATAL): ", "");
    }

    /** The server's detail on one line, or else the reason. */
    public static String detail(SQLException failure) {
        Matcher detail = DETAIL.matcher(String.valueOf(failure.getMessage()));
        return detail.find() ? detail.group(1).replace("\n", "; ") : reason(failure);
    }
}
