package dev.parley.broker.outbox;

import static dev.parley.broker.outbox.Application.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.outbox.OutboxDrain;
import dev.parley.engine.store.Store;
import dev.parley.testing.CappedHeap;
import dev.parley.testing.broker.Cluster;
import java.sql.Connection;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a large backlog and large rows cost. */
@CappedHeap
class OutboxLimitsTest extends OutboxTest {

    @Test
    void aRoundReadsNoMoreRowsForALongBacklogOrBehindAFullQueue() {
        open(Store.EMBEDDED);
        execute("ALTER QUEUE JobQueue WITH MAX_MESSAGES = 1");
        Connection real = app.connect();
        AtomicLong read = new AtomicLong();
        AtomicLong before = new AtomicLong();
        OutboxDrain drain = node(table(Calls.around(
                Connection.class,
                real,
                call -> {
                    if (call.equals("prepareStatement") && before.get() < 0) {
                        before.set(rowsRead(real));
                    } else if (call.equals("commit")) {
                        read.addAndGet(rowsRead(real) - before.getAndSet(-1));
                    }
                },
                call -> {})));
        // The database plans for an almost empty table, as it will have done before any backlog.
        if (POSTGRES) {
            app.run("ALTER TABLE parley_outbox SET (autovacuum_enabled = false)");
        }
        app.post("Mail", "a");
        drain(drain);
        app.run(POSTGRES ? "ANALYZE parley_outbox" : "ANALYZE TABLE parley_outbox");
        IntStream.range(0, 10).forEach(round -> drain.round());
        app.postNumbers("Jobs", 50_000);
        app.postNumbers("Mail", 2_000);

        read.set(0);
        drain.round();
        assertThat(app.rows()).isEqualTo(50_999);
        assertThat(read.getAndSet(0)).isBetween(2_000L, 15_000L);

        assertThat(drain.survey().count()).isBetween(50_999L, 100_000L);
        assertThat(read.get()).isLessThan(15_000L);
    }

    @Test
    void aRowThatWouldNotFitTheHeapStaysAndLargeOnesGoOneByOne() {
        open(Store.EMBEDDED, "maxBodySize", String.valueOf(1 << 30));
        Connection writer = app.connect();
        if (!POSTGRES) {
            app.run("SET GLOBAL max_allowed_packet = 1073741824");
            writer = app.connect();
        }
        String insert = "INSERT INTO parley_outbox (to_service, body) VALUES ('Jobs', repeat(repeat('x', 1000), ?))";
        Application.run(writer, insert, 260_000);
        Application.run(writer, insert, 28_000);
        if (!POSTGRES) {
            // Lower than the row that is there already.
            app.run("SET GLOBAL max_allowed_packet = DEFAULT");
        }
        app.post("Mail", "a");

        OutboxDrain drain = drain(node(table()));

        assertThat(texts("MailQueue")).containsExactly("a");
        assertThat(Cluster.next(broker, "JobQueue").body().length).isEqualTo(28_000_000);
        assertThat(obstacleOf(drain)).contains("260000000 bytes");
    }

    private static long rowsRead(Connection connection) {
        return Long.parseLong(Application.column(
                        connection,
                        POSTGRES
                                ? "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE oid = ANY (ARRAY['parley_outbox', 'parley_outbox_pkey', 'parley_outbox_order']::regclass[])"
                                : "SELECT CAST(SUM(variable_value) AS SIGNED) FROM information_schema.session_status WHERE variable_name = 'ROWS_READ'")
                .get(0));
    }
}
