package dev.parley.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.sql.OldestRequest;
import dev.parley.engine.sql.RequestStore;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WaitingRequestsCostTest {

    private static final UUID LAST = new UUID(-1, -1);

    private final PostgresServer server = PostgresServer.common();
    private final Schema schema = new Schema(PostgresServer.newSchemaName());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final PostgresStore store = Stores.own(schema, threads);

    @AfterEach
    void close() {
        store.close();
        threads.shutdown();
    }

    @Test
    void aBacklogIsEstimatedAndItsOldestFoundAtAFixedCost() throws SQLException {
        RequestStore requests = store.requests().orElseThrow();
        add(1_500);
        assertThat(requests.waiting().count()).isEqualTo(3_000);
        int before = pagesRead();

        add(13_500);
        server.execute(schema.sql(dialogRequests("'" + LAST + "'", "now() - interval '2 hours'", 1)));

        assertThat(pagesRead()).isLessThan(before * 3 / 2);
        assertThat(requests.waiting().oldest()).isBetween(Duration.ofHours(2), Duration.ofHours(3));
        assertThat(requests.oldest()).contains(new OldestRequest("Client", LAST, null));
        await().until(() -> requests.waiting().count() >= 30_001);
    }

    private void add(int each) {
        server.execute(schema.sql("INSERT INTO parley.post_request (last_change, is_text, service, type, body)"
                + " SELECT 0, true, 'Jobs' || n %% 3, 'DEFAULT', '' FROM generate_series(1, %d) n;".formatted(each)
                + dialogRequests("gen_random_uuid()", "now()", each)));
    }

    private static String dialogRequests(String handle, String madeAt, int count) {
        return """
                INSERT INTO parley.dialog_request (handle, id, made_at, made_by, kind, initiator, service, far_service, contract)
                SELECT %s, n, %s, pg_current_xact_id(), 'END', true, 'Client', 'Server', 'DEFAULT' FROM generate_series(1, %d) n""".formatted(handle, madeAt, count);
    }

    private int pagesRead() throws SQLException {
        try (Connection connection = server.connect();
                Statement sql = connection.createStatement()) {
            String counting = schema.sql("parley.waiting_requests(1000)");
            // The first call also reads the system catalogs.
            ReadingCostTest.pagesRead(sql, counting);
            return ReadingCostTest.pagesRead(sql, counting);
        }
    }
}
