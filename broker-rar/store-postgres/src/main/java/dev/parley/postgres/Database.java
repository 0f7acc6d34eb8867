package dev.parley.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The way to one broker's schema, for tasks that commit on their own. Thread-safe. */
record Database(
        Connections connections, Schema schema, Faults faults, Sessions sessions, Heartbeat heartbeat, Safety safety) {

    Database(Connections connections, Schema schema, Faults faults) {
        this(connections, schema, faults, new Sessions(connections, schema), new Heartbeat(), new Safety());
    }

    <T extends @Nullable Object> T task(Sql.Work<T> work) {
        try {
            return this.<T>tryTask(work);
        } catch (SQLException e) {
            throw faults.translate(e);
        }
    }

    <T extends @Nullable Object> T tryTask(Sql.Work<T> work) throws SQLException {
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
