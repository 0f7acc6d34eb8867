package dev.parley.engine.repair;

import static dev.parley.admin.BulkRepair.Obstacle.DIALOG_OVER;
import static dev.parley.admin.BulkRepair.Obstacle.LOCKED;
import static dev.parley.admin.BulkRepair.Obstacle.QUEUE_FULL;
import static dev.parley.admin.BulkRepair.Obstacle.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.admin.BulkRepair;
import dev.parley.admin.FailedMessage;
import dev.parley.admin.FailureGroup;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.RepairRecord;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.model.Removal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest extends RepairTest {

    @ParameterizedTest
    @ValueSource(strings = {"DEAD_LETTER", "END_DIALOG"})
    void aPostComesBackWholeWithFreshAttempts(String action) {
        onPoison(action);
        session.post(
                "Post",
                text("größe")
                        .withGroupKey("g")
                        .withHeader("JMSCorrelationID", "c-1")
                        .withHeader("n", 7));
        MessageInfo before = views().queue("PostQueue").stream().findFirst().orElseThrow();
        failNext("PostQueue", "no");

        assertOutcome(repairs().replay("DLQ").dryRun(progress -> {}), 1, Map.of());
        assertThat(bodiesIn("PostQueue")).isEmpty();
        assertOutcome(run(repairs().by("Kim").replay("DLQ")), 1, Map.of());

        MessageInfo after = views().queue("PostQueue").stream().findFirst().orElseThrow();
        assertThat(after.text()).isEqualTo("größe");
        assertThat(after.headers()).isEqualTo(before.headers());
        assertThat(after.endpoint().groupId()).isEqualTo(before.endpoint().groupId());
        assertThat(after.failures()).isZero();
        assertThat(views().failures().groups()).isEmpty();
        assertThat(removalCounts()).isEqualTo(Map.of(Removal.SET_ASIDE, 1L, Removal.REPLAYED, 1L));
        assertThat(views().repairLog().stream())
                .extracting(RepairRecord::operator, RepairRecord::count)
                .containsExactly(tuple("Kim", 1L));
        assertOutcome(run(repairs().replay("DLQ")), 0, Map.of());
    }

    @Test
    void aGroupKeepsItsOrderAcrossBothPlacesAndAClockThatGoesBack() {
        post("a1", "a2", "a3", "a4", "a5");
        failNext("PostQueue", "no");
        onPoison("END_DIALOG");
        failNext("PostQueue", "no");
        onPoison("DEAD_LETTER");
        failNext("PostQueue", "no");
        onPoison("END_DIALOG");
        failNext("PostQueue", "no");
        advance(Duration.ofHours(-1));
        restart();
        failNext("PostQueue", "no");

        run(repairs().replay("PostQueue"));

        assertThat(receiveAll("PostQueue")).containsExactly("a1", "a2", "a3", "a4", "a5");
    }

    @Test
    void aSkippedMessageGoesBackOnItsDialog() {
        onPoison("PARK");
        Dialog client = client("one", "two");
        failNext("ServerQueue", "no");
        skipParked();

        assertOutcome(run(repairs().replay("DLQ")), 1, Map.of());

        send(client, "three");
        assertThat(next("ServerQueue").text()).isEqualTo("two");
        ReceivedMessage replayed = next("ServerQueue");
        assertThat(replayed.text()).isEqualTo("one");
        send(replayed.dialog(), "answer");
        assertThat(receiveAll("ServerQueue")).containsExactly("three");
        assertThat(receiveAll("ClientQueue")).containsExactly("answer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DEAD_LETTER", "END_DIALOG"})
    void theMessagesOfADialogThatIsOverGoOnlyOneWayAndInOneGroup(String action) {
        onPoison(action);
        client("one", "two", "three");
        failNext("ServerQueue", "no");

        assertOutcome(repairs().replay("DLQ").dryRun(progress -> {}), 0, Map.of(DIALOG_OVER, 3L));
        assertOutcome(run(repairs().replay("DLQ")), 0, Map.of(DIALOG_OVER, 3L));
        assertOutcome(run(repairs().replay("DLQ").ofCause(causeId("no")).oneWay()), 3, Map.of());

        assertThat(views().queue("ServerQueue").stream())
                .extracting(MessageInfo::type)
                .containsOnly("Request");
        assertThat(views().queue("ServerQueue").stream()
                        .map(message -> message.endpoint().groupId())
                        .distinct())
                .hasSize(1);
        assertThat(receiveAll("ServerQueue")).containsExactly("one", "two", "three");
    }

    @Test
    void itChoosesByHeaderOriginCauseAndTime() {
        session.post("Post", text("old").withHeader("region", "north"));
        failNext("PostQueue", "Card 17 was declined");
        advance(Duration.ofHours(2));
        post("late", "locked");
        failNext("PostQueue", "Card 4711 was declined");
        failNext("PostQueue", "The table is locked");
        client("talk");
        failNext("ServerQueue", "The table is locked");
        BulkRepair all = repairs().replay("DLQ").oneWay();

        assertThat(Stream.of(
                        all,
                        repairs().replay("postqueue"),
                        all.ofCause(causeId("locked")),
                        all.where("region = 'north'"),
                        all.where("JMS_SSB_DeadService = 'Server' AND JMSType = 'Request'"),
                        all.where("JMS_SSB_DeadCause LIKE '%Card%'"),
                        all.olderThan(Duration.ofHours(1)),
                        all.newerThan(Duration.ofHours(1))))
                .map(repair -> repair.dryRun(progress -> {}).done())
                .containsExactly(4L, 3L, 2L, 1L, 1L, 2L, 1L, 3L);
        run(all.ofCause(causeId("Card")));
        assertThat(bodiesIn("PostQueue")).containsExactly("old", "late");
        assertRefused(BrokerException.INVALID_ARGUMENT, () -> all.where("region ="));
        assertRefused(BrokerException.INVALID_ARGUMENT, () -> all.where(" "));
        assertRefused(ErrorNumber.NO_SUCH_QUEUE, () -> run(repairs().replay("Nowhere")));
    }

    @Test
    void aRunThatIsStoppedGoesOnAfterARestartAndIsLoggedExactly() {
        String[] bodies = numbered(130);
        deadLetters(bodies);

        assertThatThrownBy(() -> repairs().replay("DLQ").run(progress -> {
                    throw new IllegalStateException("stop");
                }))
                .hasMessage("stop");
        restart();
        assertOutcome(run(repairs().replay("DLQ")), 80, Map.of());

        assertThat(bodiesIn("PostQueue")).containsExactly(bodies);
        assertThat(views().repairLog().stream())
                .extracting(RepairRecord::count)
                .containsExactlyInAnyOrder(80L, 50L, 130L);
    }

    @Test
    void threeOperatorsAtOnceNeitherRepeatNorSwapAMessage() throws Exception {
        String[] bodies = numbered(400);
        deadLetters(bodies);
        Callable<Long> operator = () -> run(repairs().replay("DLQ")).done();

        long done = 0;
        for (Future<Long> one : threads.invokeAll(List.of(operator, operator, operator))) {
            done += one.get();
        }

        assertThat(done).isEqualTo(400);
        assertThat(bodiesIn("PostQueue")).containsExactly(bodies);
        assertThat(bodiesIn("DLQ")).isEmpty();
    }

    @Test
    void aMessageThatFailsAgainDuringTheRunIsNotReplayedTwice() {
        deadLetters(numbered(60));

        BulkRepair.Progress result = repairs().replay("DLQ").run(progress -> failNext("PostQueue", "again"));

        assertOutcome(result, 60, Map.of());
        assertThat(bodiesIn("DLQ")).hasSize(2);
        assertThat(bodiesIn("PostQueue")).hasSize(58);
    }

    @Test
    void nothingOvertakesALockedMessageOfItsGroup() throws Exception {
        post("a1", "a2", "b1");
        failAll("PostQueue", 3, "no");
        BrokerSession reader = localSession();
        threads.submit(() -> {
                    reader.begin();
                    return reader.receive("DLQ").first().orElseThrow();
                })
                .get();

        assertOutcome(run(repairs().replay("DLQ")), 1, Map.of(LOCKED, 2L));

        assertThat(bodiesIn("PostQueue")).containsExactly("b1");
    }

    @Test
    void aFullQueueTakesTheRestLater() {
        deadLetters("a1", "a2", "a3");
        execute("ALTER QUEUE PostQueue WITH MAX_MESSAGES = 2");

        assertOutcome(run(repairs().replay("DLQ")), 2, Map.of(QUEUE_FULL, 1L));
        assertThat(receiveAll("PostQueue")).containsExactly("a1", "a2");
        run(repairs().replay("DLQ"));
        assertThat(receiveAll("PostQueue")).containsExactly("a3");
    }

    @Test
    void whatHasNoServiceIsLeftAndHeadersAloneGiveItNone() {
        deadLetters("dropped");
        execute("DROP SERVICE Post");
        session.post("DLQ", text("sent").withHeader("JMS_SSB_DeadService", "Other"));

        BulkRepair.Progress result = run(repairs().replay("DLQ"));

        assertOutcome(result, 0, Map.of(REFUSED, 2L));
        assertThat(result.refusal().orElseThrow()).contains("no service or subscription 'Post'");
        execute("CREATE SERVICE Post ON QUEUE PostQueue ([DEFAULT])");
        assertOutcome(run(repairs().replay("DLQ")), 1, Map.of(REFUSED, 1L));
        assertThat(bodiesIn("DLQ")).containsExactly("sent");
    }

    @Test
    void aMessageThatWasNeverAcceptedIsCheckedFirst() {
        talk(session).begin().send("Amount", "<amount>many</amount>");
        ReceivedMessage error = next("ClientQueue");
        error.dialog().end();
        advanceAndSweep(Duration.ZERO);

        BulkRepair.Progress result = run(repairs().replay("DLQ").oneWay());

        assertOutcome(result, 0, Map.of(REFUSED, 1L));
        assertThat(result.refusal().orElseThrow()).contains("failed validation");
    }

    @Test
    void aDelayThatHadNotPassedStillHolds() {
        Dialog client = client();
        Dialog server = server(client);
        client.send(OutgoingMessage.of("Request", "later").withDelay(Duration.ofHours(1)));
        server.end();
        next("ClientQueue").dialog().end();
        advanceAndSweep(Duration.ZERO);

        assertOutcome(run(repairs().replay("DLQ").oneWay()), 1, Map.of());

        advanceAndSweep(Duration.ofMinutes(59));
        assertThat(receiveAll("ServerQueue")).isEmpty();
        advanceAndSweep(Duration.ofMinutes(2));
        assertThat(receiveAll("ServerQueue")).containsExactly("later");
    }

    @Test
    void aReminderIsSetAgainInItsGroup() {
        onPoison("PARK");
        Dialog server = server(client());
        session.reminders(server.groupId()).set("chase", Duration.ofSeconds(1), "now");
        advanceAndSweep(Duration.ofSeconds(2));
        failNext("ServerQueue", "no");
        skipParked();

        assertOutcome(run(repairs().replay("DLQ")), 1, Map.of());

        advanceAndSweep(Duration.ofMillis(1));
        assertThat(receive("ServerQueue")).containsExactly("chase now");
    }

    @Test
    void parkedGroupsAreRetriedByCauseOrAll() {
        onPoison("PARK");
        post("a1", "b1", "c1", "a2");
        failNext("PostQueue", "Card 1 was declined");
        failNext("PostQueue", "The table is locked");
        failNext("PostQueue", "Card 2 was declined");

        assertThat(repairs()
                        .retryParked()
                        .where("JMSXGroupID = 'b'")
                        .dryRun(progress -> {})
                        .done())
                .isOne();
        assertOutcome(run(repairs().retryParked("ServerQueue")), 0, Map.of());
        assertOutcome(run(repairs().retryParked().ofCause(causeId("Card"))), 2, Map.of());
        assertThat(receiveAll("PostQueue"))
                .containsExactlyInAnyOrder("a1", "a2", "c1")
                .containsSubsequence("a1", "a2");
        assertOutcome(run(repairs().retryParked()), 1, Map.of());
        assertThat(receiveAll("PostQueue")).containsExactly("b1");
    }

    @Test
    void failuresAreCountedByQueueAndCauseAcrossThePlaces() {
        post("one", "two", "three", "four");
        Instant first = now();
        failNext("PostQueue", "Order 17 of 'Ann' failed at 10:15:02");
        onPoison("END_DIALOG");
        failNext("PostQueue", "Order " + UUID.randomUUID() + " of 'Bo' failed at 11:00:00");
        onPoison("PARK");
        Instant last = now();
        failNext("PostQueue", "Order A-4711 of 'Cy' failed at 9:00");
        failNext("PostQueue", "Status 503");

        assertThat(views().failures().groups())
                .extracting(
                        FailureGroup::cause,
                        group -> Stream.of(FailedMessage.Place.values())
                                .map(group::count)
                                .toList())
                .containsExactly(
                        tuple("java.lang.IllegalStateException: Order # of # failed at #", List.of(1L, 1L, 1L)),
                        tuple("java.lang.IllegalStateException: Status 503", List.of(0L, 0L, 1L)));
        assertThat(views().failures().groups().get(0))
                .extracting(FailureGroup::queue, FailureGroup::firstAt, FailureGroup::lastAt)
                .containsExactly(Optional.of("[dbo].[PostQueue]"), first, last);
        assertThat(views().failures(2).isComplete()).isTrue();
        assertThat(views().failures(1).isComplete()).isFalse();
        assertThat(views().failedMessages()
                        .map(failed ->
                                views().message(failed.id()).orElseThrow().text()))
                .containsExactlyInAnyOrder("one", "two", "three", "four");
    }

    @Test
    void aDiscardDestroysOnlyItsCauseAndCountsIt() {
        post("one", "two", "three");
        failNext("PostQueue", "bad");
        onPoison("END_DIALOG");
        failNext("PostQueue", "bad");
        failNext("PostQueue", "down");

        assertOutcome(run(repairs().discard("DLQ").ofCause(causeId("bad"))), 2, Map.of());

        assertThat(views().skippedMessages().stream())
                .extracting(SkippedMessage::text)
                .containsExactly("three");
        assertThat(bodiesIn("DLQ")).isEmpty();
        assertThat(removalCounts()).containsEntry(Removal.OPERATOR, 2L);
    }

    @Test
    void theLogShowsTheLatestFirstAndForgetsAfterNinetyDays() {
        repairs().by("first").enableQueue("DLQ");
        advance(Duration.ofDays(60));
        repairs().by("second\nforged").enableQueue("DLQ");
        advance(Duration.ofDays(31));
        repairs().enableQueue("DLQ");

        assertThat(views().repairLog().stream())
                .extracting(RepairRecord::operator)
                .containsExactly("an application", "second forged");
        assertThat(logged()).contains("An operator has enabled queue [dbo].[DLQ]. Count: 1. By: first.");
    }
}
