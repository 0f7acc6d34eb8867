package dev.parley.postgres;

import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.adding;
import static dev.parley.testing.store.StoreSamples.anyGroup;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.message;
import static dev.parley.testing.store.StoreSamples.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.MessageKind;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreBusyException;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.postgres.connection.Connections;
import dev.parley.postgres.connection.OwnConnections;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.store.StoreFixture;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The store when connections or threads run out, or a backlog is long. */
class PressureTest extends StoreFixture {

    private final Schema schema = new Schema(PostgresServer.newSchemaName());

    @Override
    protected Store open() {
        return Stores.own(schema, threads);
    }

    @Test
    void aFullPoolNamesItsSettingAndIsNoOutage() {
        Connections one =
                new OwnConnections(new DatabaseLogin(PostgresServer.common().url(), PostgresServer.USER, null), 1);
        try (Store small = PostgresStore.opener(one, schema, null, threads).get()) {
            StoreTransaction first = small.begin();
            first.claim(anyGroup());

            assertThatThrownBy(() -> small.begin().claim(anyGroup()))
                    .isInstanceOf(StoreBusyException.class)
                    .hasMessageContaining("parley.maxConnections");

            first.rollback();
            assertThat(first.wasInterrupted()).as("its rollback is excused").isFalse();
        }
    }

    @Test
    void moreReceiversThanConnectionsCanEachHaveASecondOne() throws Exception {
        int receivers = 6;
        Connections four =
                new OwnConnections(new DatabaseLogin(PostgresServer.common().url(), PostgresServer.USER, null), 4);
        try (Store small = PostgresStore.opener(four, schema, null, threads).get()) {
            CountDownLatch crowded = new CountDownLatch(4);
            Callable<Void> forwarder = () -> {
                StoreTransaction receiving = small.begin();
                receiving.claim(anyGroup());
                crowded.countDown();
                // With no reserve, four would get this far at once, and leave no connection.
                boolean unused = crowded.await(1, TimeUnit.SECONDS);
                small.begin().commit(adding(endpoint(), 1));
                StoreTransaction nested = small.begin();
                nested.claim(anyGroup());
                nested.rollback();
                receiving.rollback();
                return null;
            };

            for (Future<Void> forwarded : threads.invokeAll(Collections.nCopies(receivers, forwarder))) {
                forwarded.get();
            }
        }

        assertThat(PostgresServer.common().query("SELECT 1 FROM " + schema.name() + ".message"))
                .hasSize(receivers);
    }

    @Test
    void anAnnouncementWithNoThreadNeitherFailsNorStopsTheNext() {
        AtomicInteger asked = new AtomicInteger();
        try (Store starved = Stores.own(schema, task -> {
            asked.incrementAndGet();
            throw new IllegalStateException("no thread");
        })) {
            starved.announce(Set.of(SERVICE));
            starved.announce(Set.of(SERVICE));
        }

        assertThat(asked).hasValue(2);
    }

    @Test
    void hidingAnArrivalDoesNotReadTheBacklogThatIsAlreadyHidden() throws SQLException {
        int backlog = 2000;
        ConversationEndpoint endpoint = stored(endpoint(), backlog);
        holding(endpoint).commit(changes(changes -> changes.hidden().add(endpoint.group())));
        Message timer = message(Message.TIMER, MessageKind.TIMER, new byte[0]);
        commit(changes(changes -> changes.put().addAll(List.of(put(endpoint, backlog), put(endpoint, timer)))));

        try (Connection connection = PostgresServer.common().connect()) {
            long read = new Sql(connection, schema).atomically(sql -> {
                sql.run("SELECT parley.hide_groups(ARRAY[?::uuid])", endpoint.group());
                return sql.first(
                                row -> row.getLong(1),
                                "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relid = 'parley.message'::regclass")
                        .orElseThrow();
            });
            assertThat(read).isBetween(2L, 20L);
        }
        assertThat(store.servicesWithMessages()).isEmpty();
    }
}
