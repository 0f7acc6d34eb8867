package dev.parley.postgres;

import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.store.StoreFixture;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class LateArrivalTest extends StoreFixture {

    private final String schema = PostgresServer.newSchemaName();

    @Override
    protected Store open() {
        return Stores.own(new Schema(schema), threads);
    }

    @Test
    void aMessageThatCommitsInTheMiddleOfAnEndIsCounted() throws Exception {
        ConversationEndpoint endpoint = stored(endpoint(), 2);
        StoreTransaction ending = holding(endpoint);
        Changes receivedOneAndEnded = changes(changes -> {
            Span unread = new Span(MessageBox.QUEUE, endpoint.handle(), 1, Long.MAX_VALUE);
            changes.destroyed().add(new Changes.Destroy(unread, Removal.ENDED));
            changes.removed().add(endpoint.handle());
        });

        Future<?> commit;
        try (Connection obstacle = PostgresServer.common().connect();
                Statement sql = obstacle.createStatement()) {
            obstacle.setAutoCommit(false);
            ResultSet locked = sql.executeQuery("SELECT pg_backend_pid() FROM " + schema + ".endpoint FOR SHARE");
            assertThat(locked.next()).isTrue();
            String waiting = "SELECT pid FROM pg_stat_activity WHERE %d = ANY (pg_blocking_pids(pid))"
                    .formatted(locked.getInt(1));
            commit = threads.submit(() -> ending.commit(receivedOneAndEnded));
            await().until(() -> !PostgresServer.common().query(waiting).isEmpty());
            commit(changes(changes -> changes.put().add(put(endpoint, 2))));
        }
        commit.get();

        assertThat(queued(endpoint)).isEmpty();
        assertThat(store.views().statistics().removals()).isEqualTo(Map.of(Removal.ENDED, 2L));
    }
}
