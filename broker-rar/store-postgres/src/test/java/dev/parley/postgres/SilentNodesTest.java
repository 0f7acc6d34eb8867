package dev.parley.postgres;

import static dev.parley.testing.store.StoreSamples.anyGroup;
import static dev.parley.testing.store.StoreSamples.branch;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.postgres.cluster.SilentNodes;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Faults;
import dev.parley.postgres.connection.OwnConnections;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.FreezableJvm;
import dev.parley.testing.PgBouncer;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.store.StoreFixture;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SilentNodesTest extends StoreFixture {

    private static final Duration SILENCE = Duration.ofSeconds(2);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final PostgresServer server = PostgresServer.common();
    private final Schema schema = new Schema(PostgresServer.newSchemaName());
    private final Database database = new Database(
            new OwnConnections(new DatabaseLogin(server.url(), PostgresServer.USER, null), 1),
            schema,
            new Faults("the store"));

    /** Prepares the removal of one dialog, and holds another until it is thawed. */
    public static final class Holder {
        private Holder() {}

        public static void main(String[] arguments) {
            Store store = Stores.open(
                    new DatabaseLogin(arguments[0], PostgresServer.USER, null),
                    new Schema(arguments[1]),
                    new NodeIdentity("frozen", "first"),
                    Executors.newCachedThreadPool());
            StoreTransaction prepared = store.begin();
            ConversationEndpoint first = prepared.claim(anyGroup()).dialog().endpoint();
            prepared.prepare(branch(1), changes(changes -> changes.removed().add(first.handle())));
            StoreTransaction open = store.begin();
            ConversationEndpoint second = open.claim(anyGroup()).dialog().endpoint();
            FreezableJvm.report("holding");
            FreezableJvm.awaitThaw();
            try {
                open.commit(changes(changes -> changes.removed().add(second.handle())));
                FreezableJvm.report("committed");
            } catch (BrokerException e) {
                FreezableJvm.report("refused with " + e.errorNumber());
            }
            store.finishPrepared(branch(1), true);
            FreezableJvm.report("finished");
        }
    }

    @Override
    protected Store open() {
        return Stores.own(schema, threads);
    }

    @AfterEach
    void disconnect() {
        database.connections().close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFrozenNodeLosesItsOpenWorkAndKeepsWhatItHasPrepared(boolean behindPooler) throws Exception {
        ConversationEndpoint prepared = stored(endpoint(), 1);
        ConversationEndpoint open = stored(endpoint(), 1);
        ConversationEndpoint ours = stored(endpoint(), 0);
        StoreTransaction slowButAlive = holding(ours);
        SilentNodes silentNodes = new SilentNodes(database, SILENCE);

        try (PgBouncer pooler = behindPooler ? new PgBouncer(server) : null;
                FreezableJvm node = new FreezableJvm(
                        Holder.class, behindPooler ? pooler.url("postgres") : server.url(), schema.name())) {
            assertThat(node.nextReport()).isEqualTo("holding");
            node.freeze();
            assertThat(isFree(open)).isFalse();

            await().atMost(PATIENCE).until(() -> {
                store.tidy();
                database.faults().reached();
                silentNodes.freeIfDue();
                return isFree(open);
            });

            assertThat(isFree(prepared)).isFalse();
            slowButAlive.commit(changes(changes -> changes.put().add(put(ours, 0))));
            node.thaw();
            assertThat(node.nextReport()).isEqualTo("refused with " + BrokerException.STORE_FAILED);
            assertThat(node.nextReport()).isEqualTo("finished");
        }
        assertThat(List.of(queued(open), queued(ours), queued(prepared)))
                .containsExactly(List.of(0L), List.of(0L), List.of());
    }

    @Test
    void afterAnOutageNothingIsEndedUntilAFullTermHasPassed() {
        ConversationEndpoint held = stored(endpoint(), 1);
        holding(held);
        server.execute("DELETE FROM " + schema.name() + ".node");
        SilentNodes silentNodes = new SilentNodes(database, SILENCE);
        await().atMost(PATIENCE)
                .until(() -> database.faults()
                        .contact()
                        .hasLasted(SILENCE.multipliedBy(3).dividedBy(2)));

        database.faults().notice(new SQLException("the network is down", "08006"));
        long back = System.nanoTime();
        database.faults().reached();
        await().atMost(PATIENCE).until(() -> {
            silentNodes.freeIfDue();
            return isFree(held);
        });

        assertThat(Duration.ofNanos(System.nanoTime() - back)).isGreaterThanOrEqualTo(SILENCE);
    }

    @Test
    void aNodeWhoseSweeperIsHeldUpGoesOnBeatingEvenIfItsRowWasRemoved() {
        server.execute("DELETE FROM " + schema.name() + ".node");

        store.watch(service -> {});

        await().atMost(PATIENCE)
                .until(() -> server.query("SELECT seen_at FROM " + schema.name() + ".node")
                                .size()
                        == 1);
    }

    private boolean isFree(ConversationEndpoint endpoint) {
        return peek(transaction -> transaction.tryLockDialog(endpoint.handle())) instanceof DialogLock.Locked;
    }
}
