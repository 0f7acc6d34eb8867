package dev.parley.runtime.outbox;

import dev.parley.engine.provider.DatabaseLogin;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one connection from {@link DriverManager}. For one thread, apart from {@link #release}. */
final class DriverConnection implements ConnectionSource {

    private static final Logger LOG = LoggerFactory.getLogger(DriverConnection.class);

    private final DatabaseLogin login;
    private final AtomicReference<@Nullable Connection> idle = new AtomicReference<>();
    private volatile boolean released;

    DriverConnection(DatabaseLogin login) {
        this.login = login;
    }

    @Override
    public Connection take() throws SQLException {
        Connection kept = idle.getAndSet(null);
        return kept != null ? kept : connect();
    }

    @Override
    public void giveBack(Connection connection, boolean sound) {
        idle.set(connection);
        if (!sound || released) {
            closeIdle();
        }
    }

    @Override
    public String describe(Exception failure) {
        return login.withoutSecrets(failure.toString());
    }

    @Override
    public void release() {
        released = true;
        closeIdle();
    }

    /** Whether the class path has a driver for the URL. */
    static boolean hasDriver(DatabaseLogin login) {
        try {
            return DriverManager.getDriver(login.url()) != null;
        } catch (SQLException none) {
            return false;
        }
    }

    private Connection connect() throws SQLException {
        return DriverManager.getConnection(login.url(), login.user(), login.password());
    }

    private void closeIdle() {
        Connection kept = idle.getAndSet(null);
        try {
            if (kept != null) {
                kept.close();
            }
        } catch (SQLException e) {
            LOG.debug("A connection to {} has failed to close.", login, e);
        }
    }
}
