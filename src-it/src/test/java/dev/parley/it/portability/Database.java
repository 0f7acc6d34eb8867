package dev.parley.it.portability;

import dev.parley.it.portability.driver.HoldingConnection;
import dev.parley.it.server.Datasource;
import dev.parley.testing.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jboss.shrinkwrap.api.spec.JavaArchive;

/** The application's PostgreSQL, as a test sees it. */
final class Database implements AutoCloseable {
    private final PostgresServer server = new PostgresServer();

    Database() {
        server.execute(ServerFiles.resource("ledger.sql"));
    }

    static JavaArchive driver() {
        return Datasource.driver().addPackage(HoldingConnection.class.getPackage());
    }

    String url() {
        return server.url();
    }

    /** The committed entries whose names start so, each as its name and its step. */
    List<String> entries(String prefix) {
        return server.query("SELECT name || ' ' || step FROM entries WHERE starts_with(name, '" + prefix + "')");
    }

    /** Slow deliveries take no longer than others from now on. */
    void speedUp() {
        server.execute("DELETE FROM delays");
    }

    List<String> prepared() {
        return server.query("SELECT gid FROM pg_prepared_xacts");
    }

    /** Transactions can be held until the result is closed. */
    AutoCloseable holding() throws SQLException {
        Connection lock = server.connect();
        try (Statement statement = lock.createStatement()) {
            statement.execute("SELECT pg_advisory_lock(" + HoldingConnection.LOCK + ")");
        }
        return () -> {
            server.execute("DELETE FROM holds");
            lock.close();
        };
    }

    /** Holds the transaction that writes this entry. */
    void hold(String name, String step, HoldingConnection.Point point) {
        server.execute("INSERT INTO holds VALUES ('%s', '%s', '%s')".formatted(name, step, point));
    }

    int held() {
        return server.query("SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND objid = "
                        + HoldingConnection.LOCK)
                .size();
    }

    @Override
    public void close() {
        server.close();
    }
}
