package dev.parley.postgres.connection;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.provider.DatabaseLogin;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.jdbc.AutoSave;

/** Connects through Parley's own copy of the driver, whatever other copies DriverManager knows. */
final class DriverSource implements DataSource {

    private final DatabaseLogin login;
    private final Properties properties = new Properties();

    DriverSource(DatabaseLogin login) {
        this.login = login;
        Optional.ofNullable(login.user()).ifPresent(user -> properties.setProperty("user", user));
        Optional.ofNullable(login.password()).ifPresent(password -> properties.setProperty("password", password));
        // These are defaults, which options in the URL override. With several hosts in the URL, they follow a failover.
        properties.setProperty("ApplicationName", "Parley");
        properties.setProperty("targetServerType", "primary");
        properties.setProperty("hostRecheckSeconds", "1");
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("socketTimeout", "60");
    }

    @Override
    public Connection getConnection() throws SQLException {
        if (OwnDriver.parseUrl(login.url(), properties) == null) {
            throw new SQLException("the URL is malformed", Faults.BAD_URL);
        }
        Connection connection = requireNonNull(OwnDriver.create().connect(login.url(), properties));
        try {
            setUp(connection);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /**
     * Behind a pooler a session's setting would reach other clients, so there each transaction sets its own isolation
     * level.
     */
    private static void setUp(Connection connection) throws SQLException {
        PGConnection driver = connection.unwrap(PGConnection.class);
        // A savepoint around each statement would cost a MultiXact for each delivery, and make a failure look like two.
        driver.setAutosave(AutoSave.NEVER);
        PoolerSupport.Traits traits = PoolerSupport.probe(connection, driver.getBackendPID());
        if (traits.pooled()) {
            driver.setPrepareThreshold(0);
        } else if (!traits.readsCommitted()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("Parley connects as one user.");
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {
        // The driver logs through java.util.logging.
    }

    @Override
    public void setLoginTimeout(int seconds) {
        // The driver's connectTimeout and socketTimeout bound a login, without a thread of their own.
    }

    @Override
    public int getLoginTimeout() {
        // The pool waits this long, as it closes, for a login in progress.
        return 2;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return OwnDriver.create().getParentLogger();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLException("This wraps no " + type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
