package dev.parley.broker.disk;

import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.Narayana;
import dev.parley.testing.fixture.NetworkedBroker;
import io.agroal.api.AgroalDataSource;
import jakarta.transaction.SystemException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.function.Executable;

/** A broker in one of the two PostgreSQL modes. On the shared datasource, transactions are Narayana's. */
final class PostgresBroker implements AutoCloseable {

    enum Mode {
        OWN,
        SHARED
    }

    final NetworkedBroker node;

    /** The application's own connections, which in the shared mode are the broker's too. */
    final AgroalDataSource pool;

    private final Mode mode;

    PostgresBroker(PostgresServer server, Schema schema, Mode mode, Path scratch) throws IOException {
        this.mode = mode;
        pool = Narayana.pool(server.url(), Narayana.Enlisting.PLAIN);
        node = mode == Mode.OWN
                ? new NetworkedBroker(
                        new StoreLocation.Url(
                                new DatabaseLogin(server.url(), PostgresServer.USER, null), schema.name(), 8),
                        scratch,
                        Duration.ZERO)
                : new NetworkedBroker(
                        new StoreLocation.Datasource("java:/Test", schema.name()),
                        scratch,
                        Duration.ZERO,
                        threads -> Narayana.host(threads, pool, null));
    }

    /** Sends a text to Server, and returns the commit of that transaction. */
    Executable aboutToSend(String text) throws Exception {
        if (mode == Mode.OWN) {
            return new Shop(node).aboutToSend(text)::commit;
        }
        Narayana.MANAGER.begin();
        Shop.send(node.broker.session(null), "Server", text);
        return Narayana.MANAGER::commit;
    }

    /** An SQL statement of the application's. */
    void execute(String statement) {
        try (Connection connection = pool.getConnection();
                Statement sql = connection.createStatement()) {
            sql.execute(statement);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws SystemException {
        Narayana.MANAGER.suspend();
        node.close();
        pool.close();
    }
}
