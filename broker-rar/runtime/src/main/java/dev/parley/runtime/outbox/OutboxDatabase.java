package dev.parley.runtime.outbox;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs short local transactions in an application's database, and gives each connection back as it was. For one thread. */
final class OutboxDatabase {

    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private static final int STATEMENT_SECONDS = 20;

    /** Ends the wait for a database that has vanished without closing the connection. */
    private static final int NETWORK_MILLIS = 30_000;

    private final ConnectionSource connections;

    OutboxDatabase(ConnectionSource connections) {
        this.connections = connections;
    }

    <T> T transaction(Work<T> work) throws SQLException {
        Connection connection = connections.take();
        try (Loan loan = new Loan(connection)) {
            loan.prepare();
            Session session = new Session(connection, Dialect.of(connection), loan.restoring);
            execute(connection, session.dialect().beginning());
            T result = run(work, session);
            connection.commit();
            loan.committed = true;
            return result;
        }
    }

    private static <T> T run(Work<T> work, Session session) throws SQLException {
        try {
            return work.run(session);
        } catch (OutOfMemoryError e) {
            // The driver may have read half an answer, and would give the rest to the connection's next user.
            session.connection().abort(Runnable::run);
            throw e;
        }
    }

    private static void execute(Connection connection, List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /**
     * The statements of one transaction.
     *
     * @param restoring what is to be run after it
     */
    record Session(Connection connection, Dialect dialect, List<String> restoring) {

        /** To be called once, before the first statement that locks a row. */
        void beginWriting() throws SQLException {
            execute(connection, dialect.beforeWriting());
            restoring.addAll(dialect.afterWriting());
        }

        <T> List<T> query(String sql, List<Object> parameters, RowReader<T> reader) throws SQLException {
            try (PreparedStatement statement = prepare(sql)) {
                bind(statement, parameters);
                List<T> all = new ArrayList<>();
                try (ResultSet rows = statement.executeQuery()) {
                    while (rows.next()) {
                        all.add(reader.read(rows));
                    }
                }
                return all;
            }
        }

        <T> List<T> query(String sql, RowReader<T> reader) throws SQLException {
            return query(sql, List.of(), reader);
        }

        /** Runs the statement once for each list of parameters. */
        int[] batch(String sql, List<List<Object>> parameters) throws SQLException {
            try (PreparedStatement statement = prepare(sql)) {
                for (List<Object> one : parameters) {
                    bind(statement, one);
                    statement.addBatch();
                }
                return statement.executeBatch();
            }
        }

        private PreparedStatement prepare(String sql) throws SQLException {
            PreparedStatement statement = connection.prepareStatement(sql);
            statement.setQueryTimeout(STATEMENT_SECONDS);
            return statement;
        }

        private static void bind(PreparedStatement statement, List<Object> parameters) throws SQLException {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
        }
    }

    /** Remembers what a transaction changes in a connection that the application uses too. */
    private final class Loan implements AutoCloseable {

        private final Connection connection;
        private final List<String> restoring = new ArrayList<>();
        private boolean autoCommit;
        private int networkMillis = -1;
        private boolean committed;

        Loan(Connection connection) {
            this.connection = connection;
        }

        void prepare() throws SQLException {
            autoCommit = connection.getAutoCommit();
            try {
                int usual = connection.getNetworkTimeout();
                connection.setNetworkTimeout(Runnable::run, NETWORK_MILLIS);
                networkMillis = usual;
            } catch (SQLFeatureNotSupportedException e) {
                // The statements' own timeouts remain.
            }
            if (autoCommit) {
                connection.setAutoCommit(false);
            } else {
                // The pool's check of the connection may have begun a transaction, with a snapshot that is old by now.
                connection.rollback();
            }
        }

        @Override
        public void close() throws SQLException {
            boolean sound = false;
            try {
                if (!committed) {
                    connection.rollback();
                }
                execute(connection, restoring);
                connection.setAutoCommit(autoCommit);
                if (networkMillis >= 0) {
                    connection.setNetworkTimeout(Runnable::run, networkMillis);
                }
                sound = committed;
            } finally {
                connections.giveBack(connection, sound);
            }
        }
    }
}
