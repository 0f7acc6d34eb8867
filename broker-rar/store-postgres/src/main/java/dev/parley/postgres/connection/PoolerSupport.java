package dev.parley.postgres.connection;

import dev.parley.postgres.script.Schema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out which connections lead to a pooler, and makes those independent of session state. Thread-safe.
 *
 * <p>A pooler may run each transaction in another session. The driver names its statements alike on every connection,
 * so behind a pooler the name of one client's COMMIT can mean another's ROLLBACK.
 */
final class PoolerSupport {

    private static final Logger LOG = LoggerFactory.getLogger(PoolerSupport.class);
    private static final int MOST_REMEMBERED = 20_000;

    /**
     * The properties of a connection.
     *
     * @param pooled whether it leads to a pooler, in whatever mode
     * @param readsCommitted whether transactions start at READ COMMITTED
     */
    record Traits(boolean pooled, boolean readsCommitted) {
        static final Traits DIRECT = new Traits(false, true);
    }

    private final Connections connections;
    private final Schema schema;
    private final Map<Integer, Traits> byAnnouncedProcess = new ConcurrentHashMap<>();
    private final AtomicBoolean warned = new AtomicBoolean();

    PoolerSupport(Connections connections, Schema schema) {
        this.connections = connections;
        this.schema = schema;
    }

    /** Costs a round trip only for a connection that is new to this node. */
    Sql on(Connection connection) throws SQLException {
        DriverExtension driver = DriverExtension.of(connection).orElse(null);
        if (driver == null) {
            return new Sql(connection, schema);
        }
        Traits traits = byAnnouncedProcess.get(driver.announcedProcess());
        if (traits == null) {
            traits = probe(connection, driver.announcedProcess());
            if (byAnnouncedProcess.size() >= MOST_REMEMBERED) {
                byAnnouncedProcess.clear();
            }
            byAnnouncedProcess.put(driver.announcedProcess(), traits);
        }
        // The isolation level of the application's connections is the application's choice.
        Sql sql = new Sql(
                connection, schema, connections instanceof OwnConnections ? traits : new Traits(traits.pooled(), true));
        if (traits.pooled() && driver.namesStatements()) {
            dropNamedStatements(sql, driver);
        }
        return sql;
    }

    /** Uses a plain Statement, which the driver never names, as the connection may lead to a pooler. */
    static Traits probe(Connection connection, int announcedProcess) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        "SELECT pg_backend_pid(), current_setting('default_transaction_isolation')")) {
            row.next();
            return new Traits(
                    row.getInt(1) != announcedProcess, row.getString(2).equals("read committed"));
        }
    }

    private void dropNamedStatements(Sql sql, DriverExtension driver) throws SQLException {
        // The driver keeps using the names that it has given, including COMMIT's, until it sees this statement succeed.
        sql.execute("DEALLOCATE ALL");
        driver.stopNamingStatements();
        if (warned.compareAndSet(false, true)) {
            LOG.warn(
                    "There is a connection pooler in front of {}. Parley turns named statements off on each connection"
                            + " that it uses. Add prepareThreshold=0 to the datasource's URL, so that the application's"
                            + " other transactions are safe too.",
                    connections.description());
        }
    }
}
