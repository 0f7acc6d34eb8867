package dev.parley.postgres;

import static dev.parley.postgres.InstallationTest.assertRefused;
import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.adding;
import static dev.parley.testing.store.StoreSamples.anyGroup;
import static dev.parley.testing.store.StoreSamples.branch;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.put;
import static dev.parley.testing.store.StoreSamples.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.mailbox.MailboxRows;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Rank;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.table.RowChange;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.store.StoreFixture;
import dev.parley.testing.store.StoreSamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.xa.PGXADataSource;

class NodesTest extends StoreFixture {

    private final Schema schema = new Schema(PostgresServer.newSchemaName());

    @Override
    protected Store open() {
        return node("a", "first");
    }

    @Test
    void aNodeListsOnlyItsOwnBranchesOfItsOwnBrokerAndTheDriverListsNone() throws Exception {
        begin().prepare(branch(1), adding(endpoint(), 1));

        try (Store other = node("b", "second");
                Store stranger = Stores.own(
                        PostgresServer.common(),
                        new Schema(PostgresServer.newSchemaName()),
                        new NodeIdentity("a", "first"),
                        threads)) {
            assertThat(other.preparedBranches()).isEmpty();
            assertThat(other.finishPrepared(branch(1), false)).isFalse();
            assertThat(stranger.preparedBranches()).isEmpty();
        }
        PGXADataSource driver = new PGXADataSource();
        driver.setURL(PostgresServer.common().url());
        XAConnection connection = driver.getXAConnection(PostgresServer.USER, "");
        assertThat(connection.getXAResource().recover(XAResource.TMSTARTRSCAN)).isEmpty();
        connection.close();

        assertThat(store.preparedBranches()).containsExactly(branch(1));
        assertThat(store.finishPrepared(branch(1), true)).isTrue();
    }

    @Test
    void theManualsQueryListsANodesBranchesForAnOperatorToFinish() throws IOException {
        ConversationEndpoint held = stored(endpoint(), 1);
        holding(held).prepare(branch(1), changes(changes -> changes.removed().add(held.handle())));
        String manual = Files.readString(Path.of("../../docs/operations/clusters.md"));
        String query = manual.replaceFirst("(?s).*```sql\n(SELECT node.name.*?)```.*", "$1")
                .replaceAll("parley\\.(?=[nb])", schema.name() + ".");

        List<String> gids = PostgresServer.common().query("SELECT gid FROM (" + query + ") found WHERE name = 'a'");
        assertThat(gids).hasSize(1);
        PostgresServer.common().execute("ROLLBACK PREPARED '" + gids.get(0) + "'");

        assertThat(endpointOf(begin().claim(anyGroup()))).isEqualTo(held);
    }

    @Test
    void theIdOfARunningNodeIsRefusedEvenToACopyOfIt() {
        Future<?> copy =
                threads.submit(() -> assertRefused(() -> node("a", "first"), "'a'", "is running", "jboss.tx.node.id"));

        await().until(() -> {
            store.tidy();
            return copy.isDone();
        });

        assertThat(copy).succeedsWithin(Duration.ZERO);
    }

    @Test
    void theIdOfAStoppedNodeIsFreeOnlyOnceItsBranchesAreFinished() {
        begin().prepare(branch(1), adding(endpoint(), 1));
        closeStore();

        assertRefused(() -> node("a", "second"), "has prepared transactions", "jboss.tx.node.id");
        openStore();
        assertThat(store.finishPrepared(branch(1), true)).isTrue();
        closeStore();

        store = node("a", "second");
        assertThat(begin().claim(anyGroup())).isNotNull();
    }

    @Test
    void aNodeThatHasLostItsIdPreparesNothing() {
        PostgresServer.common().execute("UPDATE " + schema.name() + ".node SET seen_at = now() - interval '1 hour'");

        try (Store successor = node("a", "second")) {
            assertRefused(() -> begin().prepare(branch(1), adding(endpoint(), 1)), "taken over", "jboss.tx.node.id");
            assertThat(successor.servicesWithMessages()).isEmpty();
        }
    }

    @Test
    void aLimitOnReadersHoldsAcrossNodes() {
        Stream.generate(() -> stored(endpoint(), 1)).limit(3).forEach(endpoint -> {});
        Claim limited = new Claim(Set.of(SERVICE), Set.of(), Set.of(), Rank.LAST, Budget.of(1))
                .within(new Claim.ReaderLimit(7, 2));
        StoreTransaction first = begin();

        try (Store other = node("b", "second")) {
            StoreTransaction second = other.begin();
            assertThat(first.claim(limited)).isNotNull();
            assertThat(second.claim(limited)).isNotNull();
            assertThat(begin().claim(limited)).isNull();

            second.rollback();
            assertThat(begin().claim(limited)).isNotNull();
        }
    }

    @Test
    void anAnnouncementReachesTheOtherNode() {
        Set<Integer> heard = ConcurrentHashMap.newKeySet();
        try (Store other = node("b", "second")) {
            other.watch(heard::add);

            await().until(() -> {
                store.announce(Set.of(3, 4));
                return heard.equals(Set.of(3, 4));
            });

            Set<Integer> subscriptions = IntStream.range(0, 1200)
                    .mapToObj(i -> Integer.MAX_VALUE - i)
                    .collect(Collectors.toSet());
            store.announce(subscriptions);
            await().until(() -> heard.containsAll(subscriptions));
        }
    }

    @Test
    void aNodeGoesOnListeningAfterItsHeapHasRunOut() {
        try (Store other = node("b", "second")) {
            AtomicInteger heard = new AtomicInteger();
            other.watch(service -> {
                if (heard.incrementAndGet() == 1) {
                    throw new OutOfMemoryError();
                }
            });

            await().until(() -> {
                store.tidy();
                store.announce(Set.of(3));
                return heard.get() > 1;
            });
        }
    }

    @Test
    void aNodeAnnouncesNothingWhileItIsAlone() {
        List<Runnable> notifications = new ArrayList<>();
        closeStore();
        store = Stores.own(PostgresServer.common(), schema, new NodeIdentity("a", "first"), notifications::add);
        String lastBeat = "SELECT seen_at FROM " + schema.name() + ".node";
        List<String> atStart = PostgresServer.common().query(lastBeat);
        await().until(() -> {
            store.tidy();
            return !PostgresServer.common().query(lastBeat).equals(atStart);
        });
        notifications.clear();

        store.announce(Set.of(SERVICE));
        assertThat(notifications).isEmpty();

        try (Store other = node("b", "second")) {
            await().until(() -> {
                store.tidy();
                notifications.clear();
                store.announce(Set.of(SERVICE));
                return !notifications.isEmpty();
            });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMessageThatRacedAMoveKeepsItsPlaceInItsNewGroupBeforeAnyTidying(boolean oldGroupIsHeld) {
        ConversationEndpoint before = stored(endpoint(), 0);
        ConversationEndpoint moved = with(before, UUID.randomUUID(), before.schedule());
        ConversationEndpoint left = stored(StoreSamples.endpoint(before.group(), SERVICE, 5, StoreSamples.CONTRACT), 0);
        stored(StoreSamples.endpoint(UUID.randomUUID(), SERVICE, 1, StoreSamples.CONTRACT), 1);
        begin().prepare(branch(1), changes(changes -> changes.put().add(put(before, 0))));
        StoreTransaction holder = holding(before);
        holder.lockGroup(moved.group(), Duration.ZERO);
        holder.commit(changes(changes -> changes.moved().add(moved)));
        store.finishPrepared(branch(1), true);

        if (oldGroupIsHeld) {
            holding(left);
        }

        assertThat(endpointOf(begin().claim(anyGroup()))).isEqualTo(moved);
        assertThat(begin().lockGroup(before.group(), Duration.ZERO).acquired()).isEqualTo(!oldGroupIsHeld);
        assertThat(begin().lockGroup(moved.group(), Duration.ZERO).acquired()).isFalse();
    }

    @Test
    void messagesThatARaceLeftAreDroppedOrFollowTheirDialog() {
        ConversationEndpoint ended = stored(endpoint(), 0);
        ConversationEndpoint before = stored(endpoint(), 0);
        ConversationEndpoint moved = with(before, UUID.randomUUID(), before.schedule());
        begin().prepare(branch(1), changes(changes -> changes.put().addAll(List.of(put(ended, 0), put(before, 0)))));
        StoreTransaction holder = holding(ended);
        holder.tryLockDialog(before.handle());
        holder.lockGroup(moved.group(), Duration.ZERO);
        holder.commit(changes(changes -> {
            changes.removed().add(ended.handle());
            changes.moved().add(moved);
        }));
        store.finishPrepared(branch(1), true);

        store.tidy();

        assertThat(PostgresServer.common().query("SELECT group_id FROM " + schema.name() + ".message"))
                .containsExactly(moved.group().toString());
    }

    @Test
    void oldChangesOfMailboxesAreForgottenAndANodeThatMissedThemStillCatchesUp() {
        String log = schema.name() + ".mailbox_change";
        addMailbox(1);
        try (Store other = node("b", "second")) {
            addMailbox(2);
            PostgresServer.common().execute("UPDATE " + log + " SET made_at = made_at - interval '1 min'");
            addMailbox(3);

            store.tidy();
            other.refreshCatalog();

            assertThat(PostgresServer.common().query("SELECT version FROM " + log))
                    .containsExactly("3");
            assertThat(other.mailboxes().index().all())
                    .hasSize(3)
                    .isEqualTo(store.mailboxes().index().all());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGroupThatIsUsedAgainBeforeItsRowIsDeletedKeepsTheRowOnlyIfThatCommits(boolean commit) {
        ConversationEndpoint ended = stored(endpoint(), 0);
        holding(ended).commit(changes(changes -> {
            changes.removed().add(ended.handle());
            changes.vacated().add(ended.group());
        }));
        ConversationEndpoint next = StoreSamples.endpoint(ended.group(), SERVICE, 5, StoreSamples.CONTRACT);
        begin().prepare(branch(1), adding(next, 1));

        store.tidy();
        store.finishPrepared(branch(1), commit);
        restart();
        store.tidy();

        assertThat(PostgresServer.common().query("SELECT id FROM " + schema.name() + ".conversation_group"))
                .hasSize(commit ? 1 : 0);
        assertThat(endpointOf(begin().claim(anyGroup()))).isEqualTo(commit ? next : null);
    }

    private void addMailbox(int number) {
        Mailbox mailbox = new Mailbox(
                Mailbox.FIRST_ID + number,
                "client:" + number,
                new Mailbox.ClientId(),
                false,
                Set.of(UUID.randomUUID()),
                null);
        assertThat(store.changeMailboxes(
                        store.mailboxes(),
                        MailboxRows.of(mailbox).stream().map(RowChange::put).toList()))
                .isTrue();
    }

    private Store node(String name, String installation) {
        return Stores.own(PostgresServer.common(), schema, new NodeIdentity(name, installation), threads);
    }
}
