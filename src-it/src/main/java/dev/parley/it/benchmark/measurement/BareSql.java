package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.app.Bookings;
import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.app.Tally;
import dev.parley.testing.PostgresServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** The least that a queue in PostgreSQL does for the work of {@code shared}: lock, take, book, reply and commit. */
final class BareSql implements Ceilings.Loop {
    private static final String LOCK = "SELECT id FROM lane WHERE id = ? FOR NO KEY UPDATE SKIP LOCKED";
    private static final String TAKE = "DELETE FROM request WHERE lane = ? AND sequence = ? RETURNING body";
    private static final String REPLY = "INSERT INTO reply VALUES (?, ?, ?)";

    private final PostgresServer postgres;

    BareSql(PostgresServer postgres) {
        this.postgres = postgres;
        postgres.execute(Bookings.TABLE + """
                ; CREATE TABLE lane (id int PRIMARY KEY);
                INSERT INTO lane SELECT generate_series(0, %d);
                CREATE TABLE request (lane int, sequence int, body bytea, PRIMARY KEY (lane, sequence));
                CREATE TABLE reply (LIKE request INCLUDING ALL)
                """.formatted(Payload.GROUPS - 1));
    }

    @Override
    public Callable<Ceilings.Worker> load(int perGroup, int threads) throws SQLException {
        postgres.execute("TRUNCATE request, reply");
        try (Connection connection = postgres.connect();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO request VALUES (?, ?, ?)")) {
            for (int number = 0; number < perGroup * Payload.GROUPS; number++) {
                Payload payload = Payload.numbered(number);
                bind(insert, payload).setBytes(3, payload.toBytes());
                insert.addBatch();
            }
            insert.executeBatch();
        }
        AtomicInteger workers = new AtomicInteger();
        return () -> new Session(postgres.connect(), Payload.share(workers.getAndIncrement(), threads, perGroup));
    }

    private static PreparedStatement bind(PreparedStatement statement, Payload payload) throws SQLException {
        statement.setInt(1, payload.group());
        statement.setInt(2, payload.sequence());
        return statement;
    }

    /** It knows which message is next, so it never searches. */
    private record Session(Connection connection, Iterator<Payload> share) implements Ceilings.Worker {
        @Override
        public boolean hop(Tally tally) throws SQLException {
            if (!share.hasNext()) {
                return false;
            }
            Payload next = share.next();
            connection.setAutoCommit(false);
            try (PreparedStatement lock = connection.prepareStatement(LOCK);
                    PreparedStatement take = connection.prepareStatement(TAKE);
                    PreparedStatement book = connection.prepareStatement(Bookings.INSERT);
                    PreparedStatement reply = connection.prepareStatement(REPLY)) {
                lock.setInt(1, next.group());
                lock.execute();
                ResultSet taken = bind(take, next).executeQuery();
                taken.next();
                byte[] body = taken.getBytes(1);
                tally.add(body);
                bind(book, next).execute();
                bind(reply, next).setBytes(3, body);
                reply.execute();
            }
            connection.commit();
            return true;
        }

        @Override
        public void close() throws SQLException {
            connection.close();
        }
    }
}
