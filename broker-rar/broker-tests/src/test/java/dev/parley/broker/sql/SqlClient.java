package dev.parley.broker.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A client of PostgreSQL that knows nothing of Parley's Java. Its statements name the schema {@code parley}. */
public record SqlClient(Connection connection, Schema schema) implements AutoCloseable {

    public static SqlClient connect(String url, Schema schema) {
        try {
            return new SqlClient(DriverManager.getConnection(url, PostgresServer.USER, ""), schema);
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    /** Runs statements, and returns the first column of the first one's rows. */
    public List<String> run(String statements, Object... parameters) {
        try (PreparedStatement prepared = connection.prepareStatement(schema.qualify(statements))) {
            for (int i = 0; i < parameters.length; i++) {
                prepared.setObject(i + 1, parameters[i]);
            }
            List<String> values = new ArrayList<>();
            if (prepared.execute()) {
                try (ResultSet rows = prepared.getResultSet()) {
                    while (rows.next()) {
                        values.add(rows.getString(1));
                    }
                }
            }
            return values;
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    public String value(String query, Object... parameters) {
        return run(query, parameters).get(0);
    }

    /** Begins a dialog from Client to Server, and sends these requests. */
    public UUID begin(String... requests) {
        UUID handle = UUID.fromString(value("SELECT parley.begin_dialog('Client', 'Server', 'Talk')"));
        request(handle, requests);
        return handle;
    }

    public void request(UUID handle, String... texts) {
        for (String text : texts) {
            run("SELECT parley.send(?, 'Request', ?)", handle, text);
        }
    }

    public void end(UUID handle) {
        run("SELECT parley.end_conversation(?)", handle);
    }

    /** The first line of the error with which a function refuses a call. */
    public String refusal(String statement, Object... parameters) {
        Failure failure = catchThrowableOfType(Failure.class, () -> run(statement, parameters));
        assertThat(failure).as("the refusal of " + statement).isNotNull();
        assertThat(failure.state()).as(failure.getMessage()).isEqualTo("PY100");
        return failure.getMessage().lines().findFirst().orElseThrow().replaceFirst("^ERROR: ", "");
    }

    public long waitingRequests() {
        return Long.parseLong(value(
                "SELECT (SELECT count(*) FROM parley.post_request) + (SELECT count(*) FROM parley.dialog_request)"));
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    public static final class Failure extends RuntimeException {

        private static final long serialVersionUID = 1L;

        Failure(SQLException cause) {
            super(cause.getMessage(), cause);
        }

        public String state() {
            return ((SQLException) getCause()).getSQLState();
        }
    }
}
