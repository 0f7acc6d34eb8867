package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.app.Tally;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.testing.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** The application's table of the scenario {@code sql-send}, and its writers. */
final class OrderTable {
    static final String OWNER = PostgresServer.USER;

    /** A role whose permission the functions must check. */
    static final String WEB = "web";

    static final String DEFINITIONS = """
            CREATE QUEUE Sender; CREATE SERVICE Sender ON QUEUE Sender;
            CREATE QUEUE Target; CREATE SERVICE Target ON QUEUE Target ([DEFAULT]);
            CREATE USER web WITHOUT LOGIN; GRANT SEND ON SERVICE::Target TO web;
            """;

    private final PostgresServer postgres;

    /** The broker's schema must exist. */
    OrderTable(PostgresServer postgres) {
        this.postgres = postgres;
        postgres.execute("""
                CREATE TABLE orders (
                    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, customer text NOT NULL, body bytea NOT NULL);
                CREATE TABLE outbox (
                    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, destination text NOT NULL, group_key text,
                    body bytea NOT NULL);
                CREATE FUNCTION order_placed() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
                CREATE TRIGGER order_placed AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION order_placed();
                CREATE ROLE web LOGIN;
                GRANT INSERT ON orders TO web;
                GRANT USAGE ON SCHEMA parley TO web;
                GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA parley TO web
                """);
    }

    /** Empties the table and sets its trigger. It also vacuums, so that no round pays for the dead rows of another. */
    void prepare(OrderTrigger trigger) {
        postgres.execute("""
                TRUNCATE orders;
                CREATE OR REPLACE FUNCTION order_placed() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN %s RETURN NULL; END $$
                """.formatted(trigger.statements));
        postgres.execute("VACUUM (TRUNCATE false)");
    }

    /** Inserts a round's rows, each in a transaction of its own, and returns the rows per second. */
    double write(String role, int perGroup, int writers) {
        AtomicInteger next = new AtomicInteger();
        return Ceilings.round(
                (rows, threads) -> () -> writer(role, Payload.share(next.getAndIncrement(), threads, rows)),
                perGroup,
                writers);
    }

    Writer writer(String role, Iterator<Payload> share) throws SQLException {
        Connection connection = DriverManager.getConnection(postgres.url(), role, "");
        return new Writer(
                connection, connection.prepareStatement("INSERT INTO orders (customer, body) VALUES (?, ?)"), share);
    }

    /** How many of the trigger's rows have not been taken yet. */
    long waiting(OrderTrigger trigger) {
        return Long.parseLong(
                postgres.query("SELECT count(*) FROM " + trigger.table).get(0));
    }

    /** Checks that the trigger's rows for a round are all there, and deletes them. */
    void discard(OrderTrigger trigger, int perGroup) {
        long expected = (long) perGroup * Payload.GROUPS * trigger.rowsPerOrder;
        long found = waiting(trigger);
        if (found != expected) {
            throw new IllegalStateException(trigger.table + " has " + found + " rows instead of " + expected);
        }
        postgres.execute("TRUNCATE " + trigger.table);
    }

    /** A connection that inserts its share of a round. */
    record Writer(Connection connection, PreparedStatement insert, Iterator<Payload> share) implements Ceilings.Worker {
        @Override
        public boolean hop(Tally tally) throws SQLException {
            if (!share.hasNext()) {
                return false;
            }
            byte[] body = bindNext();
            insert.executeUpdate();
            tally.add(body);
            return true;
        }

        /** Inserts so many rows, and leaves their transaction open. */
        void insertUncommitted(int rows) throws SQLException {
            connection.setAutoCommit(false);
            for (int row = 0; row < rows; row++) {
                bindNext();
                insert.addBatch();
            }
            insert.executeBatch();
        }

        private byte[] bindNext() throws SQLException {
            Payload payload = share.next();
            byte[] body = payload.toBytes();
            insert.setString(1, "customer " + payload.group());
            insert.setBytes(2, body);
            return body;
        }

        @Override
        public void close() throws SQLException {
            connection.close();
        }
    }

    /** A {@link Contender.Round} that may fail. */
    interface Round {
        double run(int perGroup) throws SQLException, InterruptedException, ExecutionException, TimeoutException;
    }

    /** Each of its rounds starts with {@link #prepare}. */
    Contender contender(String label, OrderTrigger trigger, Round round) {
        return new Contender(label, perGroup -> {
            prepare(trigger);
            try {
                return round.run(perGroup);
            } catch (SQLException | InterruptedException | ExecutionException | TimeoutException e) {
                throw new IllegalStateException("A round of '" + label + "' has failed", e);
            }
        });
    }
}
