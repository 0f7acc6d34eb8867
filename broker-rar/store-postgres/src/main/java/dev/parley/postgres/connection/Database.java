package dev.parley.postgres.connection;

import dev.parley.postgres.script.Schema;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Access to one broker's schema, for tasks that commit on their own. Thread-safe. */
public record Database(
        Connections connections,
        Schema schema,
        Faults faults,
        PoolerSupport sessions,
        Heartbeat heartbeat,
        SafetyCheck safety) {

    public Database(Connections connections, Schema schema, Faults faults) {
        this(connections, schema, faults, new PoolerSupport(connections, schema), new Heartbeat(), new SafetyCheck());
    }

    public <T extends @Nullable Object> T task(Sql.Work<T> work) {
        try {
            return this.<T>tryTask(work);
        } catch (SQLException e) {
            throw faults.translate(e);
        }
    }

    public <T extends @Nullable Object> T tryTask(Sql.Work<T> work) throws SQLException {
        T result = connections.<T>apart(() -> {
            try (Connection connection = connect(connections::forTask)) {
                return work.on(sessions.on(connection));
            }
        });
        faults.reached();
        return result;
    }

    static Connection connect(Connections.Call<Connection> source) throws SQLException {
        try {
            return source.make();
        } catch (SQLException e) {
            throw Connections.unavailable(e);
        }
    }
}
