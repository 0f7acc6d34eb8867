package dev.parley.postgres.connection;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.parley.BrokerException;
import dev.parley.engine.provider.DatabaseLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parley's own pools, one for transactions and one for short tasks. So finishing a branch never waits for a connection
 * behind the transactions that wait for its locks.
 */
public final class OwnConnections implements Connections {

    private static final int TASK_CONNECTIONS = 5;
    private static final long CONNECTION_WAIT_MILLIS = 10_000;

    private final DatabaseLogin login;
    private final int maxConnections;
    private final boolean twoPhases;
    private final ReceiverQuota receivers;
    private volatile @Nullable HikariDataSource transactions;
    private volatile @Nullable HikariDataSource tasks;
    private boolean closed;

    /** No connection is made until one is needed. */
    public OwnConnections(DatabaseLogin login, int maxConnections) {
        this(login, maxConnections, true);
    }

    /** Without {@code twoPhases}, the database need not allow prepared transactions. */
    public OwnConnections(DatabaseLogin login, int maxConnections, boolean twoPhases) {
        // Checked here, because the driver would log a malformed URL whole.
        if (!login.url().matches("(?s)jdbc:postgresql:(//[^/?@]*/)?[^/?@]*(\\?.*)?")) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The setting 'store' is " + login + ". Give a directory, or jdbc:postgresql://host:port/database"
                            + " with the user and the password as settings of their own.");
        }
        this.login = login;
        this.maxConnections = maxConnections;
        this.twoPhases = twoPhases;
        receivers = new ReceiverQuota(maxConnections);
    }

    public boolean needsTwoPhases() {
        return twoPhases;
    }

    @Override
    public String description() {
        return "PostgreSQL at " + login + ", with its own connections";
    }

    @Override
    public Connection forTransaction() throws SQLException {
        HikariDataSource pool = transactions();
        try {
            return pool.getConnection();
        } catch (SQLTransientConnectionException e) {
            // The pool gives a cause if it has failed to connect.
            if (e.getCause() != null || pool.getHikariPoolMXBean().getActiveConnections() < maxConnections) {
                throw e;
            }
            throw full(e);
        }
    }

    @Override
    public Runnable admitReceiver() throws SQLException {
        try {
            return receivers.admit(Duration.ofMillis(CONNECTION_WAIT_MILLIS)).orElseThrow(() -> full(null));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("the wait for a connection was interrupted", e);
        }
    }

    @Override
    public Connection forTask() throws SQLException {
        return tasks().getConnection();
    }

    @Override
    public synchronized void close() {
        closed = true;
        pools().forEach(HikariDataSource::close);
    }

    private SQLException full(@Nullable SQLException cause) {
        return new SQLException(
                ("its %d connections stayed in use for %d ms, one for each open transaction. End transactions"
                                + " sooner, or raise parley.maxConnections.")
                        .formatted(maxConnections, CONNECTION_WAIT_MILLIS),
                Faults.POOL_FULL,
                cause);
    }

    private Stream<HikariDataSource> pools() {
        return Stream.of(transactions, tasks).filter(Objects::nonNull);
    }

    private synchronized HikariDataSource transactions() throws SQLException {
        if (transactions == null) {
            transactions = pool("parley-transactions", maxConnections, false);
        }
        return transactions;
    }

    private synchronized HikariDataSource tasks() throws SQLException {
        if (tasks == null) {
            tasks = pool("parley-tasks", TASK_CONNECTIONS, true);
        }
        return tasks;
    }

    /** With {@code probe}, a first connection is made at once, so that a wrong password fails now and by name. */
    private HikariDataSource pool(String name, int size, boolean probe) throws SQLException {
        if (closed) {
            throw new SQLException("the store has been closed");
        }
        HikariConfig config = new HikariConfig();
        config.setPoolName(name);
        config.setDataSource(new DriverSource(login));
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(0);
        config.setConnectionTimeout(CONNECTION_WAIT_MILLIS);
        config.setInitializationFailTimeout(probe ? 1 : -1);
        config.setExceptionOverride(new OutageListener(
                () -> pools().forEach(pool -> pool.getHikariPoolMXBean().softEvictConnections())));
        try {
            return new HikariDataSource(config);
        } catch (HikariPool.PoolInitializationException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e);
        }
    }
}
