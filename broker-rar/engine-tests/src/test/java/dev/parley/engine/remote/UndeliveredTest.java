package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.SetAsideReason;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.model.Removal;
import dev.parley.engine.request.Ending;
import dev.parley.engine.store.BranchId;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.ConnectionSession;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the messages that the far broker never acknowledges. */
class UndeliveredTest extends RemoteTest {
    private static final String NOT_ARRIVED = "The far service did not get the message.";
    private static final String UNCERTAIN = "may have arrived";

    @Test
    @Tag("every-store")
    void aRefusedMessageAndThoseBehindItAreSetAsideWhole() {
        near.session.begin();
        Dialog client = client("good");
        client.send(OutgoingMessage.of("Xml", "<a>").withHeader("order", 7));
        send(client, "behind").end();
        near.session.commit();

        assertSetAside(near, List.of("<a>", "behind"), NOT_ARRIVED, "Error -9615");
        assertThat(near.setAside().get(0))
                .returns("Xml", SkippedMessage::type)
                .returns(Map.of("order", 7), SkippedMessage::headers)
                .returns(1L, SkippedMessage::sequenceNumber)
                .returns(client.conversationId(), SkippedMessage::conversationId)
                .returns("Server", SkippedMessage::service)
                .returns("Client", SkippedMessage::farService)
                .returns("Talk", SkippedMessage::contract);
        assertThat(far.take(2)).containsExactly("ERROR -9616", "good");
    }

    @Test
    void aRefusedDialogKeepsItsMessagesThoughTheApplicationAnswersWithAnError() {
        far.run("REVOKE SEND ON SERVICE::Server FROM public");
        Dialog client = client("a");
        assertThat(near.take(1)).containsExactly("ERROR -8494");
        client.endWithError(1, "Giving up");

        assertSetAside(near, List.of("a"), NOT_ARRIVED, "Error -8494");
        assertNothingIsLeft();
    }

    @Test
    @Tag("every-store")
    void aLongBacklogIsSetAsideInOrderWhenTheLifetimeEnds() {
        far.close();
        List<String> texts = IntStream.range(0, 700).mapToObj(String::valueOf).toList();
        near.session.begin();
        send(talk().lifetime(Duration.ofHours(1)).begin(), texts.toArray(String[]::new))
                .end();
        near.session.commit();
        advance(Duration.ofHours(1));

        assertSetAside(near, texts, UNCERTAIN, "Error -8489");
        await().until(() -> near.endpoints().isEmpty());
    }

    @Test
    void aMessageWhoseAcknowledgementIsLostIsSaidToHavePerhapsArrived() {
        near.tap = packet -> List.of();
        send(talk().lifetime(Duration.ofMinutes(5)).begin(), "a").end();
        assertThat(far.take(1)).containsExactly("a");
        advance(Duration.ofMinutes(5));

        assertSetAside(near, List.of("a"), UNCERTAIN);
    }

    @ParameterizedTest
    @CsvSource({
        "END CONVERSATION '%s', The far side has ended",
        "END CONVERSATION '%s' WITH ERROR = 5 DESCRIPTION = 'No', Error 5: No",
        "END CONVERSATION '%s' WITH CLEANUP, Error -8462",
        "DROP SERVICE Server, Error -8470"
    })
    void aFarSideThatHasClosedAcknowledgesNothingAndTheSenderKeepsIt(String closing, String cause) {
        Dialog client = client();
        Dialog server = server(client);
        near.tap = packet -> List.of();
        far.query(closing.formatted(server.handle()));
        await().until(() -> far.endpoints().stream().noneMatch(side -> side.state() == DialogState.CONVERSING));
        near.session.begin();
        send(client, "late", "later").end();
        near.session.commit();
        await().until(() -> far.hasHeard("later"));
        near.tap = List::of;

        assertSetAside(near, List.of("late", "later"), NOT_ARRIVED, cause);
        assertThat(far.removals()).isEmpty();
        assertNothingIsLeft();
    }

    @Test
    void theTargetKeepsItsRepliesWhenTheInitiatorHasGone() {
        Dialog client = client();
        Dialog server = server(client);
        client.endWithCleanup();
        await().until(() -> near.endpoints().isEmpty());
        send(server, "reply").end();

        assertSetAside(far, List.of("reply"), UNCERTAIN, "Error -8462");
        assertNothingIsLeft();
    }

    @Test
    void failingAllDialogsKeepsWhatIsUnacknowledged() {
        Dialog client = client();
        server(client);
        far.tap = packet -> List.of();
        send(client, "a").end();
        near.run("ALTER DATABASE CURRENT SET ERROR_BROKER_CONVERSATIONS");
        awaitStatus(client, "retries");
        far.tap = packet -> LoopbackBroker.holds(packet, "ERROR_BROKER") ? List.of(packet) : List.of();

        assertSetAside(near, List.of("a"), "Error -9720");
    }

    @Test
    void aSideThatHasExpiredAcknowledgesNothingThatItDoesNotStore() {
        Dialog client = talk().lifetime(Duration.ofMinutes(5)).begin();
        server(client);
        far.skewClock(Duration.ofMinutes(6));
        assertThat(far.take(1)).containsExactly("ERROR -8489");
        send(client, "late").end();
        awaitStatus(client, "not acknowledged");
        advance(Duration.ofMinutes(5));

        assertSetAside(near, List.of("late"), "Error -8489");
    }

    @Test
    void twoSidesThatEndWithMessagesOnTheWayBothCloseAndAccountForThem() {
        Dialog client = client();
        Dialog server = server(client);
        near.tap = packet -> List.of();
        far.tap = packet -> List.of();
        send(client, "there").end();
        send(server, "back").end();
        far.tap = List::of;
        await().until(() -> !far.removals().isEmpty());
        near.tap = List::of;

        assertNothingIsLeft();
        assertThat(far.removals()).containsEntry(Removal.ENDED, 1L);
        assertThat(near.removals().getOrDefault(Removal.ENDED, 0L)
                        + far.setAside().size())
                .isPositive();
    }

    @Test
    @Tag("every-store")
    void whatReachesASideThatTheBrokerHasEndedIsSetAsideThere() {
        Dialog client = client();
        Dialog server = server(client);
        near.tap = packet -> List.of();
        far.broker.engine().transactions().runAlone(statements -> {
            statements.endKeepingMessages(server.handle(), new Ending.Plain(), "Nobody listens");
            return server;
        });
        send(client, "late");
        await().until(() -> !far.setAside().isEmpty());
        near.tap = List::of;
        assertThat(near.take(1)).containsExactly("END_DIALOG");
        client.end();

        assertNothingIsLeft();
        assertThat(far.setAside()).extracting(SkippedMessage::text).containsExactly("late");
        assertThat(far.removals()).containsOnly(entry(Removal.SET_ASIDE, 1L));
    }

    @ParameterizedTest
    @CsvSource({
        "END CONVERSATION '%s' WITH ERROR = 5 DESCRIPTION = 'Cancelled', ENDED",
        "END CONVERSATION '%s' WITH CLEANUP, ENDED",
        "END CONVERSATION '%1$s'; END CONVERSATION '%1$s' WITH CLEANUP, ENDED",
        "DROP SERVICE Client, DROPPED",
        "ALTER DATABASE CURRENT SET NEW_BROKER, DROPPED"
    })
    void whatItsOwnSideDiscardsIsCounted(String discarding, Removal reason) {
        Dialog client = client();
        server(client);
        far.tap = packet -> LoopbackBroker.holds(packet, "unsent") ? List.of() : List.of(packet);
        send(client, "unsent 1", "unsent 2");
        near.query(discarding.formatted(client.handle()));

        await().until(() -> near.inTransmission().isEmpty() && near.endpoints().isEmpty());
        assertThat(near.removals()).containsOnly(entry(reason, 2L));
    }

    @ParameterizedTest
    @Tag("every-store")
    @CsvSource({
        "END CONVERSATION '%s' WITH ERROR = 5 DESCRIPTION = 'Cancelled', 300, Error 5",
        "DROP SERVICE Client, 1, Error -8470"
    })
    void whatItsOwnSideDiscardsIsKeptIfItMayHaveArrived(String discarding, int count, String cause) {
        Dialog client = talk().lifetime(Duration.ofHours(1)).begin();
        server(client);
        near.tap = packet -> List.of();
        List<String> texts = IntStream.range(0, count).mapToObj(String::valueOf).toList();
        near.session.begin();
        send(near.session.resume(client.handle()), texts.toArray(String[]::new));
        near.session.commit();
        assertThat(far.take(1)).containsExactly("0");

        near.query(discarding.formatted(client.handle()));
        await().until(() -> near.endpoints().stream().noneMatch(side -> side.state() == DialogState.CONVERSING));
        near.broker.engine().sweeper().finish();
        advance(Duration.ofHours(1));

        assertSetAside(near, texts, UNCERTAIN, cause);
        await().until(() -> near.endpoints().isEmpty());
    }

    @Test
    @Tag("every-store")
    void aSendThatWasPreparedBeforeNewBrokerCountsAsDropped() throws XAException {
        Dialog client = client();
        server(client);
        BrokerConnection sender = near.broker.connect();
        BranchId branch = new BranchId(1, UUID.randomUUID().toString().replace("-", ""), "01");
        sender.xaResource().start(branch, XAResource.TMNOFLAGS);
        send(new ConnectionSession(() -> sender).resume(client.handle()), "late");
        sender.xaResource().end(branch, XAResource.TMSUCCESS);
        sender.xaResource().prepare(branch);

        near.run("ALTER DATABASE CURRENT SET NEW_BROKER");
        near.broker.engine().sweeper().finish();
        sender.xaResource().commit(branch, false);

        await().until(() -> near.endpoints().isEmpty());
        assertThat(near.removals()).containsOnly(entry(Removal.DROPPED, 1L));
    }

    @Test
    @Tag("every-store")
    void whatAnOperatorsErrorOvertakesIsKeptByTheFarBroker() {
        server(client("a", "b"));
        BulkEnd failing = bulkEnd(near).withError(1, "Too old");
        await().until(() -> failing.run(progress -> {}).ended() == 1);
        await().until(() -> near.endpoints().isEmpty());

        ReceivedMessage error = far.next();
        error.dialog().end();

        assertThat(LoopbackBroker.describe(error)).isEqualTo("ERROR 1");
        assertNothingIsLeft();
        assertThat(far.setAside()).extracting(SkippedMessage::text).containsExactly("b", "hello");
        assertThat(far.removals()).containsOnly(entry(Removal.SET_ASIDE, 2L));
        assertThat(near.removals()).isEmpty();
    }

    @Test
    @Tag("every-store")
    void aDiscardingCleanupDestroysTheBacklogForASilentBrokerAndSaysHowMany() {
        Dialog client = client();
        server(client);
        await().until(() -> near.inTransmission().isEmpty());
        far.tap = packet -> List.of();
        near.tap = packet -> List.of();
        send(client, "a", "b", "c");
        BulkEnd discarding = bulkEnd(near).withCleanup().discardingMessages();

        assertThat(await().until(() -> discarding.run(progress -> {}), run -> run.ended() == 1)
                        .discarded())
                .isEqualTo(3);

        await().until(() -> near.inTransmission().isEmpty());
        assertThat(near.removals()).containsOnly(entry(Removal.OPERATOR, 3L));
    }

    @ParameterizedTest
    @Tag("every-store")
    @CsvSource({"true, true, OPERATOR", "false, true, OPERATOR", "true, false, ENDED"})
    void aCleanupRemovesASideThatABulkEndLeftWaitingForASilentBroker(
            boolean discarding, boolean inBulk, Removal reason) {
        Dialog client = client();
        server(client);
        await().until(() -> near.inTransmission().isEmpty());
        far.tap = packet -> List.of();
        near.tap = packet -> List.of();
        send(client, "unacknowledged");
        BulkEnd plain = discarding ? bulkEnd(near).discardingMessages() : bulkEnd(near);
        await().until(() -> plain.run(progress -> {}).ended() == 1);

        if (inBulk) {
            BulkEnd cleanup = near.broker
                    .engine()
                    .repairs()
                    .endDialogs(Set.of(DialogState.CLOSED, DialogState.DISCONNECTED_OUTBOUND))
                    .withCleanup();
            await().until(() -> cleanup.run(progress -> {}).spared() == 1);
            assertThat(await().until(() -> cleanup.discardingMessages().run(progress -> {}), run -> run.ended() == 1)
                            .discarded())
                    .isEqualTo(1);
        } else {
            near.query("END CONVERSATION '%s' WITH CLEANUP".formatted(client.handle()));
        }

        await().until(() -> near.inTransmission().isEmpty() && near.endpoints().isEmpty());
        assertThat(near.removals()).containsOnly(entry(reason, 1L));
    }

    @Test
    @Tag("every-store")
    void whatReachesASideAfterADiscardingBulkEndIsSetAsideThere() {
        Dialog client = client();
        Dialog server = server(client);
        near.tap = packet -> List.of();
        send(server, "back");
        BulkEnd discarding = bulkEnd(far).discardingMessages();
        await().until(() -> discarding.run(progress -> {}).ended() == 1);

        send(client, "late");
        await().until(() -> !far.removals().isEmpty());
        near.tap = List::of;

        assertThat(near.take(2)).containsExactly("back", "END_DIALOG");
        client.end();
        assertNothingIsLeft();
        assertThat(far.removals()).containsOnly(entry(Removal.SET_ASIDE, 1L));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOrderlyDialogLeavesNothingToAccountFor(boolean initiatorEndsFirst) {
        Dialog client = client();
        Dialog server = server(client);
        send(initiatorEndsFirst ? client : server, "last").end();
        assertThat((initiatorEndsFirst ? far : near).take(2)).containsExactly("last", "END_DIALOG");
        (initiatorEndsFirst ? server : client).end();

        assertNothingIsLeft();
        assertThat(near.removals()).isEmpty();
        assertThat(far.removals()).isEmpty();
    }

    private static BulkEnd bulkEnd(LoopbackBroker site) {
        return site.broker.engine().repairs().endDialogs(Set.of(DialogState.CONVERSING));
    }

    private static void assertSetAside(LoopbackBroker site, List<String> texts, String... cause) {
        await().until(() -> site.inTransmission().isEmpty());
        assertThat(site.setAside()).extracting(SkippedMessage::text).isEqualTo(texts);
        assertThat(site.setAside()).allSatisfy(message -> {
            assertThat(message.reason()).isEqualTo(SetAsideReason.UNDELIVERED);
            assertThat(message.rootCause()).contains(cause);
        });
        assertThat(site.removals()).containsOnly(entry(Removal.SET_ASIDE, (long) texts.size()));
    }
}
