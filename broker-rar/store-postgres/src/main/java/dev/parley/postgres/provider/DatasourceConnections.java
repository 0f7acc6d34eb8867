package dev.parley.postgres.provider;

import dev.parley.BrokerException;
import dev.parley.engine.provider.ApplicationServer;
import dev.parley.postgres.connection.Connections;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Connections from the application's datasource. Thread-safe. */
final class DatasourceConnections implements Connections {

    /**
     * A server starts adapters and datasources in any order, so a missing datasource is waited for this long, with no
     * error.
     */
    private static final Duration BOOT = Duration.ofSeconds(10);

    private static final long LOOK_UP_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final String name;
    private final ApplicationServer server;
    private final long bootEnds = System.nanoTime() + BOOT.toNanos();
    private volatile @Nullable DataSource datasource;
    private volatile boolean waitsForDeployment = true;

    DatasourceConnections(String name, ApplicationServer server) {
        this.name = name;
        this.server = server;
    }

    @Override
    public String description() {
        return "PostgreSQL through the shared datasource " + name;
    }

    @Override
    public Connection forTransaction() throws SQLException {
        DataSource known = datasource;
        try {
            return (known != null ? known : lookUp()).getConnection();
        } catch (SQLException e) {
            // The datasource may have been redeployed, so the next call looks it up again.
            datasource = null;
            throw e;
        }
    }

    @Override
    public Connection forTask() throws SQLException {
        return forTransaction();
    }

    @Override
    public <T extends @Nullable Object> T apart(Call<T> call) throws SQLException {
        return server.<T, SQLException>outsideTransaction(call::make);
    }

    @Override
    public void close() {
        waitsForDeployment = false;
    }

    String name() {
        return name;
    }

    private DataSource lookUp() throws SQLException {
        while (true) {
            try {
                if (!(server.lookUp(name) instanceof DataSource found)) {
                    throw new BrokerException(
                            BrokerException.CONFIGURATION,
                            "The setting 'datasource' is " + name
                                    + ", which is not a datasource. Give the JNDI name of the application's.");
                }
                waitsForDeployment = false;
                datasource = found;
                return found;
            } catch (NamingException e) {
                if (!waitsForDeployment || System.nanoTime() - bootEnds > 0) {
                    throw new SQLException(
                            "nothing is bound to that name. Deploy the datasource, or correct parley.datasource",
                            "08001",
                            e);
                }
                LockSupport.parkNanos(LOOK_UP_PAUSE_NANOS);
            }
        }
    }
}
