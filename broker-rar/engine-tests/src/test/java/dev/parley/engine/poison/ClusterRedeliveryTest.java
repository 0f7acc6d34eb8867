package dev.parley.engine.poison;

import static dev.parley.testing.broker.Cluster.client;
import static dev.parley.testing.broker.Cluster.listen;
import static dev.parley.testing.broker.Cluster.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.DialogListener;
import dev.parley.OutgoingMessage;
import dev.parley.Savepoint;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Span;
import dev.parley.engine.request.Ending;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.request.Selection;
import dev.parley.engine.transaction.Prefetch;
import dev.parley.engine.transaction.Transaction;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.broker.Narayana;
import dev.parley.testing.store.StoreSamples;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A message that one node has had, as the next node sees it. */
@Timeout(90)
class ClusterRedeliveryTest {
    private static final String WITH_AUTOSAVE = PostgresServer.common().url() + "?autosave=always";
    private static final RollbackCause FAILED = RollbackCause.of("The listener threw.");

    /** A listener's transaction, which the test ends by hand. */
    private record Attempt(Transaction transaction, List<Received> messages) {

        static Attempt on(Broker node) {
            ReceiveSource source = ActivationOptions.parse(Map.of("queue", "ServerQueue"))
                    .source(node.engine().catalogs());
            Transaction transaction = node.engine().transactions().begin();
            Attempt attempt = new Attempt(transaction, transaction.deliver(source));
            if (attempt.messages.isEmpty()) {
                transaction.commit();
            }
            return attempt;
        }

        static Attempt awaitOn(Broker node) {
            return await().atMost(BrokerTest.PATIENCE).until(() -> on(node), attempt -> !attempt.messages.isEmpty());
        }

        /** Frees the group, as the database does before the node has counted anything. */
        void rollBackAfterPrepare() {
            transaction.prepare(StoreSamples.branch(1));
            transaction.rollback(FAILED);
        }

        void end(RollbackCause why) {
            transaction.rollback(why);
            transaction.delivered(why);
        }

        int deliveries() {
            return messages.get(0).deliveries();
        }
    }

    private final Cluster cluster = new Cluster();
    private final Broker one = node();
    private final Broker two = node();

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void aRollbackAfterAPrepareIsCountedAndPausesBeforeAnotherNodeGetsTheMessage() {
        one.definitions().execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (BACKOFF = 600000)");
        client(one, "bad");
        Attempt first = Attempt.awaitOn(one);

        first.rollBackAfterPrepare();
        assertThat(Attempt.on(two).messages()).isEmpty();
        first.transaction().delivered(FAILED);
        cluster.advance(Duration.ofMinutes(5));
        two.engine().sweeper().sweep();
        assertThat(Attempt.on(two).messages()).isEmpty();
        cluster.advance(Duration.ofMinutes(5));

        assertThat(Attempt.awaitOn(two).messages())
                .extracting(
                        Received::deliveries,
                        received -> received.message().failures().count())
                .containsExactly(tuple(2, 1));
    }

    @Test
    void aNodeThatHasReleasedAMessageTakesNoLaterMarkForItsOwn() {
        client(one, "released");
        int queue = one.engine()
                .catalogs()
                .current()
                .queue(QualifiedName.parse("ServerQueue"))
                .id();
        ReceiveSource source = new ReceiveSource(queue, null, Set.of(), 1, MessageFilter.ALL);
        Prefetch consumer = one.engine().transactions().prefetch("a consumer");
        consumer.release(consumer.run(statements -> statements.take(source))
                .orElseThrow()
                .span());
        consumer.commit();
        assertThat(Attempt.on(two).messages()).isEmpty();
        cluster.advance(Duration.ofSeconds(3));
        two.engine().sweeper().sweep();
        Attempt.awaitOn(two).rollBackAfterPrepare();

        assertThat(Attempt.on(one).messages()).isEmpty();
        one.engine().sweeper().sweep();
        assertThat(Attempt.on(one).messages()).as("after the release is stored").isEmpty();
    }

    @Test
    void listenersOnSharedDatasourcesNeverRepeatAnAttempt() {
        one.definitions().execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (STATUS = OFF, BACKOFF = 0)");
        client(one, "bad");
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        DialogListener failing = delivery -> {
            attempts.add(delivery.messages().iterator().next().attempt());
            if (attempts.size() < 30) {
                throw new IllegalStateException("not yet");
            }
        };

        for (int i = 0; i < 3; i++) {
            listen(cluster.node(cluster.pool(PostgresServer.common().url(), Narayana.Enlisting.PLAIN), null), failing);
        }

        await().atMost(BrokerTest.PATIENCE).until(() -> attempts.size() == 30);
        assertThat(attempts).isEqualTo(IntStream.rangeClosed(1, 30).boxed().toList());
    }

    @Test
    void aWholeBatchThatANodeNeverCountsIsFlaggedAtTheNextAndLaterMessagesAreNot() {
        var dialog = client(one, "had", "had too");
        Attempt.awaitOn(one).rollBackAfterPrepare();
        BrokerTest.send(dialog, "later");
        List<String> heard = new CopyOnWriteArrayList<>();

        listen(
                two,
                delivery -> delivery.messages()
                        .forEach(message ->
                                heard.add(message.text() + " " + message.isRedelivered() + " " + message.attempt())));

        await().atMost(BrokerTest.PATIENCE).until(() -> heard.size() == 3);
        assertThat(heard).containsExactly("had true 1", "had too true 1", "later false 1");
    }

    @Test
    void aNodeThatStartsLaterDoesNotWaitForOneThatMayHaveDied() {
        client(one, "had");
        Attempt.awaitOn(one).rollBackAfterPrepare();

        assertThat(Attempt.on(node()).messages())
                .extracting(Received::deliveries)
                .containsExactly(2);
    }

    @Test
    void aReceiveIsNotHeldUpAndSeesTheFlag() {
        client(one, "had");
        Attempt.awaitOn(one).rollBackAfterPrepare();

        assertThat(Cluster.session(two)
                        .receive("ServerQueue")
                        .first()
                        .orElseThrow()
                        .isRedelivered())
                .isTrue();
    }

    @Test
    void aReceiveWaitsForAnUnlockedMessageOfAQueueWithConsumersThatFetchAhead() {
        client(one, "had");
        ReceiveSource queue = ActivationOptions.parse(Map.of("queue", "ServerQueue"))
                .source(one.engine().catalogs());
        ReceiveSource singly = new ReceiveSource(queue.queue(), null, Set.of(), 1, MessageFilter.ALL);
        Prefetch prefetch = one.engine().transactions().prefetch("a client");
        Span fetched = prefetch.run(statements -> statements.take(singly))
                .orElseThrow()
                .span();
        prefetch.commit();
        prefetch.release(fetched);
        prefetch.commit();

        Attempt.awaitOn(one).rollBackAfterPrepare();

        assertThat(Cluster.session(two).receive("ServerQueue").messages()).isEmpty();
        assertThat(next(two, "ServerQueue").text()).isEqualTo("had");
    }

    @Test
    void aConsumerThatFetchesAheadOnADialogDoesNotWaitForItsOwnMark() {
        client(one, "first", "second", "third");
        UUID dialog = next(one, "ServerQueue").dialog().handle();
        Prefetch prefetch = one.engine().transactions().prefetch("a client");
        Supplier<Optional<Received>> take =
                () -> prefetch.run(statements -> statements.take(dialog, MessageFilter.ALL));
        Span second = take.get().orElseThrow().span();
        assertThat(take.get()).isEmpty();

        prefetch.accept(second);

        assertThat(take.get()).map(third -> third.message().sequence()).contains(2L);
        prefetch.drop(FAILED);
    }

    @Test
    void deliveriesThatAreNoFailuresAddUpOverThreeNodes() {
        client(one, "unlucky");
        Broker three = node();
        List<Integer> counts = new ArrayList<>();

        for (Broker node : List.of(one, two, three, one, one, three)) {
            Attempt attempt = Attempt.awaitOn(node);
            counts.add(attempt.deliveries());
            attempt.end(counts.size() == 3 ? FAILED : RollbackCause.excused("A deadlock."));
            node.engine().sweeper().sweep();
        }

        assertThat(counts).containsExactly(1, 2, 3, 4, 5, 6);
        assertThat(next(two, "ServerQueue").attempt()).isEqualTo(2);
    }

    @Test
    void deliveriesAddUpOverNodesWhoseSweepersHaveNotStoredThem() {
        client(one, "put back");

        for (Broker node : List.of(one, two, one, two)) {
            BrokerSession session = Cluster.session(node);
            session.begin();
            Savepoint start = session.savepoint();
            assertThat(session.receive("ServerQueue")
                            .waitUpTo(BrokerTest.PATIENCE)
                            .messages())
                    .hasSize(1);
            start.rollback();
            session.commit();
        }

        assertThat(Attempt.awaitOn(one).deliveries()).isEqualTo(5);
    }

    @Test
    void aPlainMessageThatARolledBackBranchHeldDuringADropIsNotRedelivered() {
        postPlainMessage();
        Transaction holder = one.engine().transactions().begin();
        Optional<UUID> locked = holder.run(statements -> statements.nextGroup(QualifiedName.parse("ServerQueue")));
        assertThat(locked).isPresent();
        one.definitions().execute("CREATE SERVICE Dropped ON QUEUE ServerQueue; DROP SERVICE Dropped");

        holder.prepare(StoreSamples.branch(3));
        holder.rollback(FAILED);
        two.engine().sweeper().finish();

        assertThat(next(two, "ServerQueue").isRedelivered()).isFalse();
    }

    @Test
    void aWriteThatWaitsWhileAPlainMessagesMarkIsClearedCountsNoDelivery() throws Exception {
        postPlainMessage();
        String handles = "ARRAY(SELECT handle FROM parley.message)";
        PostgresServer server = PostgresServer.common();
        server.execute(cluster.schema.sql("SELECT parley.mark_delivered(%s, '{0}', '{0}')".formatted(handles)));

        try (Connection other = server.connect();
                Statement clearing = other.createStatement()) {
            other.setAutoCommit(false);
            clearing.execute(
                    cluster.schema.sql("SELECT parley.count_deliveries(%s, '{0}', '{0}', '{0}')".formatted(handles)));
            Future<?> review = cluster.threads.submit(() -> server.execute(
                    cluster.schema.sql("SELECT parley.update_plain(%1$s, %1$s, '{0}')".formatted(handles))));
            await().until(() -> !server.query(
                            "SELECT pid FROM pg_locks WHERE locktype = 'transactionid' AND NOT granted")
                    .isEmpty());
            other.commit();
            review.get();
        }

        assertThat(next(two, "ServerQueue").isRedelivered()).isFalse();
    }

    @Test
    void aNodeThatRolledAPlainMessageBackAfterItsPrepareKeepsTheMarkOfTheNextDelivery() {
        postPlainMessage();
        Selection first = new Selection(QualifiedName.parse("ServerQueue"), null, null, 1, true);
        List<Integer> counts = new ArrayList<>();

        for (Broker node : List.of(one, two, one, two, one)) {
            Transaction transaction = node.engine().transactions().begin();
            List<Received> received = await().until(
                            () -> transaction.run(statements -> statements.receive(first)), found -> !found.isEmpty());
            counts.add(received.get(0).deliveries());
            transaction.prepare(StoreSamples.branch(4));
            transaction.rollback(RollbackCause.excused("Another branch failed."));
        }

        assertThat(counts).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void aMessageThatWasClaimedAndNeverShownIsNotRedelivered() {
        client(one, "fresh");
        ReceiveSource source = ActivationOptions.parse(Map.of("queue", "ServerQueue"))
                .source(one.engine().catalogs());
        // The claim is the first that the node hears of the change, unless its sweeper is quicker.
        two.definitions().execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        Transaction late = one.engine().transactions().begin();
        assertThat(late.deliver(source)).isEmpty();
        late.commit();
        one.engine().sweeper().sweep();
        two.definitions().execute("ALTER QUEUE ServerQueue WITH STATUS = ON");

        assertThat(Attempt.on(two).messages()).extracting(Received::deliveries).containsExactly(1);
    }

    @Test
    void anotherNodeLeavesALastAttemptsMessageToItsPoisonAction() {
        one.definitions()
                .execute(
                        "ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 3, BACKOFF = 0)");
        client(one, "bad");
        List<Integer> attempts = new CopyOnWriteArrayList<>();

        for (Broker node : List.of(one, two, node())) {
            listen(node, delivery -> {
                attempts.add(delivery.messages().iterator().next().attempt());
                throw new IllegalStateException("never");
            });
        }

        await().atMost(BrokerTest.PATIENCE)
                .until(() -> one.engine().views().parkedGroups().stream().count() == 1);
        assertThat(attempts).containsExactly(1, 2, 3);
    }

    @Test
    void receivesOnTwoNodesTogetherMakeExactlyTheAllowedAttempts() throws Exception {
        one.definitions()
                .execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 3)");
        for (int round = 1; round <= 5; round++) {
            int parked = round;
            client(one, "bad");
            AtomicInteger attempts = new AtomicInteger();
            Function<Broker, Callable<Object>> failing = node -> Executors.callable(() -> {
                BrokerSession session = Cluster.session(node);
                while (node.engine().views().parkedGroups().stream().count() < parked) {
                    session.begin();
                    attempts.addAndGet(session.receive("ServerQueue").messages().size());
                    session.rollback();
                }
            });

            for (Future<Object> reader : cluster.threads.invokeAll(List.of(failing.apply(one), failing.apply(two)))) {
                reader.get();
            }

            assertThat(attempts).hasValue(3);
        }
    }

    @Test
    void attemptsThatOutlastTheirTransactionsAreEachCounted() {
        Broker three = node();
        client(one, "slow");
        Attempt first = Attempt.awaitOn(one);
        first.rollBackAfterPrepare();
        Attempt second = Attempt.awaitOn(two);
        second.rollBackAfterPrepare();

        first.transaction().delivered(FAILED);
        Attempt third = Attempt.awaitOn(three);
        third.end(RollbackCause.excused("A deadlock."));
        second.transaction().delivered(FAILED);

        assertThat(List.of(first, second, third))
                .extracting(Attempt::deliveries)
                .containsExactly(1, 2, 3);
        assertThat(one.engine().views().queue("ServerQueue").stream())
                .extracting(MessageInfo::failures)
                .containsExactly(2);
    }

    @Test
    void aFailureWaitsForACountThatAnotherNodeIsStoring() throws Exception {
        client(one, "bad");
        Attempt attempt = Attempt.awaitOn(one);
        attempt.rollBackAfterPrepare();

        try (Connection other = PostgresServer.common().connect();
                Statement counting = other.createStatement()) {
            other.setAutoCommit(false);
            counting.execute(cluster.schema.sql("""
                    SELECT * FROM parley.count_deliveries(
                        ARRAY(SELECT handle FROM parley.message), '{0}', '{0}', '{1}')"""));
            Future<?> failing =
                    cluster.threads.submit(() -> attempt.transaction().delivered(FAILED));
            await().atMost(BrokerTest.PATIENCE)
                    .until(() -> failing.isDone()
                            || !PostgresServer.common()
                                    .query("SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
                                    .isEmpty());
            other.commit();
            failing.get();
        }

        assertThat(one.engine().views().queue("ServerQueue").stream())
                .extracting(MessageInfo::failures)
                .containsExactly(1);
    }

    @Test
    void theCountRisesOverNodesThatDieOneAfterAnother() {
        client(one, "killer");

        assertThat(IntStream.range(0, 3).mapToObj(death -> {
                    Attempt attempt = Attempt.awaitOn(node());
                    attempt.rollBackAfterPrepare();
                    return attempt.deliveries();
                }))
                .containsExactly(1, 2, 3);
    }

    @Test
    void aKillerThatRunningNodesTakeOverInTurnReachesItsPoisonAction() throws Exception {
        one.definitions()
                .execute(
                        "ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 2, BACKOFF = 0)");
        List<Broker> victims = List.of(one, two, node());
        Broker survivor = node();
        client(one, "killer");
        List<Integer> failures = new ArrayList<>();

        for (Broker victim : victims) {
            failures.add(Attempt.awaitOn(victim)
                    .messages()
                    .get(0)
                    .message()
                    .failures()
                    .count());
            endOpenTransactions();
        }
        List<String> heard = new CopyOnWriteArrayList<>();
        listen(survivor, delivery -> heard.add("killer"));

        await().atMost(BrokerTest.PATIENCE)
                .until(() -> survivor.engine().views().parkedGroups().stream().count() == 1);
        // The first attempt is not stored, as a healthy broker pays nothing for this.
        assertThat(failures).containsExactly(0, 0, 1);
        assertThat(heard).isEmpty();
    }

    @Test
    void whatSavepointsPutBackIsCountedOnceTheTransactionIsOver() {
        client(one, "again and again");
        BrokerSession session = Cluster.session(one);
        session.begin();
        Savepoint start = session.savepoint();
        for (int i = 0; i < 3; i++) {
            assertThat(session.receive("ServerQueue").messages()).hasSize(1);
            start.rollback();
            one.engine().sweeper().sweep();
        }
        session.commit();
        one.engine().sweeper().sweep();

        assertThat(Attempt.on(two).messages()).extracting(Received::deliveries).containsExactly(4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEndOrAMoveThatIsRolledBackAfterItsPrepareDeliversNothing(boolean moves) {
        client(one, "read", "unread");
        UUID server = next(one, "ServerQueue").dialog().handle();
        Transaction transaction = one.engine().transactions().begin();
        transaction.run(statements -> {
            if (moves) {
                statements.move(server, UUID.randomUUID());
            } else {
                statements.end(server, new Ending.Plain());
            }
            return server;
        });
        transaction.prepare(StoreSamples.branch(2));
        transaction.rollback(FAILED);
        one.engine().sweeper().sweep();

        assertThat(Attempt.on(two).messages()).extracting(Received::deliveries).containsExactly(1);
    }

    @Test
    void aMessageWhoseDialogWasEndedKeepsItsMarkUntilTheFailureIsCounted() {
        client(one, "last");
        Attempt first = Attempt.awaitOn(one);
        first.transaction().run(statements -> {
            statements.end(first.messages().get(0).dialog().handle(), new Ending.Plain());
            return first;
        });

        first.rollBackAfterPrepare();
        one.engine().sweeper().sweep();

        assertThat(Attempt.on(two).messages()).isEmpty();
        first.transaction().delivered(FAILED);
        assertThat(Attempt.awaitOn(two).deliveries()).isEqualTo(2);
    }

    @Test
    void aCloseDuringTheAttemptAtACrashSuspectIsNoFailure() {
        client(one, "good");
        cluster.suspectCrash(one);
        Attempt.awaitOn(one);

        one.close();

        assertThat(node().engine().views().queue("ServerQueue").stream())
                .extracting(MessageInfo::failures)
                .containsExactly(0);
    }

    @Test
    void theDriversAutosaveChangesNoCount() throws Exception {
        try (Cluster fresh = new Cluster()) {

            Broker node = fresh.node(WITH_AUTOSAVE);
            node.definitions().execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (BACKOFF = 0)");
            client(node, "bad");

            assertThat(IntStream.range(0, 3).mapToObj(i -> {
                        Attempt attempt = Attempt.awaitOn(node);
                        attempt.end(FAILED);
                        return attempt.deliveries();
                    }))
                    .containsExactly(1, 2, 3);
        }
    }

    @Test
    void aStoreThatIsMadeThroughADatasourceWithAutosaveDelivers() throws Exception {
        try (Cluster fresh = new Cluster()) {

            Broker node = fresh.node(fresh.pool(WITH_AUTOSAVE, Narayana.Enlisting.PLAIN), null);

            client(node, "hello");

            assertThat(next(node, "ServerQueue").text()).isEqualTo("hello");
        }
    }

    private void postPlainMessage() {
        one.definitions().execute("ALTER SERVICE Server (ADD CONTRACT [DEFAULT])");
        int service = one.engine()
                .catalogs()
                .current()
                .services()
                .find("Server")
                .orElseThrow()
                .id();
        Transaction sender = one.engine().transactions().begin();
        sender.run(statements -> {
            statements.post(
                    new PlainSend(service, "", null, 5, 0, ConversationEndpoint.NEVER),
                    OutgoingMessage.of("DEFAULT", "held"));
            return service;
        });
        sender.commit();
    }

    /** What the database sees of a node's death. */
    private void endOpenTransactions() throws SQLException {
        try (Connection admin = PostgresServer.common().connect();
                Statement statement = admin.createStatement()) {
            statement.execute(
                    "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE mode = 'RowShareLock' AND relation = '%s.message'::regclass"
                            .formatted(cluster.schema.name()));
        }
    }

    private Broker node() {
        return cluster.node(PostgresServer.common().url());
    }
}
