package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.app.Tally;
import dev.parley.testing.PostgresServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;

/**
 * The least that drains a plain outbox: it reads and deletes a round's rows, and sends them nowhere. Its batches and its
 * pause are those of the broker.
 */
record OutboxPoller(PostgresServer postgres, Tally tally, int rows) implements Callable<Tally> {
    private static final int BATCH = 1000;
    private static final long PAUSE_MILLIS = 25;
    private static final String TAKE = """
            WITH taken AS (DELETE FROM outbox WHERE id = ANY (ARRAY(SELECT id FROM outbox ORDER BY id LIMIT %d)) RETURNING *)
            SELECT destination, group_key, body FROM taken ORDER BY id
            """.formatted(BATCH);

    @Override
    public Tally call() throws SQLException, InterruptedException {
        try (Connection connection = postgres.connect();
                Statement setUp = connection.createStatement();
                PreparedStatement take = connection.prepareStatement(TAKE)) {
            // A plan that was made for the empty table would otherwise read all of it.
            setUp.execute("SET enable_seqscan = off");
            for (int left = rows; left > 0; ) {
                int taken = 0;
                try (ResultSet batch = take.executeQuery()) {
                    for (; batch.next(); taken++) {
                        tally.add(batch.getBytes("body"));
                    }
                }
                left -= taken;
                Thread.sleep(taken < BATCH ? PAUSE_MILLIS : 0);
            }
        }
        return tally;
    }
}
