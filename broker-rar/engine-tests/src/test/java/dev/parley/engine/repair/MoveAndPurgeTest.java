package dev.parley.engine.repair;

import static dev.parley.admin.BulkRepair.Obstacle.DIALOG_OPEN;
import static dev.parley.admin.BulkRepair.Obstacle.QUEUE_FULL;
import static dev.parley.admin.BulkRepair.Obstacle.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.admin.BulkRepair;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.model.Removal;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.transaction.Transaction;
import dev.parley.testing.broker.TestStore;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MoveAndPurgeTest extends RepairTest {

    @Test
    void aMoveKeepsHeadersOrderAndDelays() {
        post("a1", "b1", "a2");
        session.post("Post", text("stays").withHeader("keep", true));
        session.post("Post", text("later").withDelay(Duration.ofHours(1)));

        assertOutcome(run(repairs().move("PostQueue", "Other").where("keep IS NULL")), 4, Map.of());

        assertThat(bodiesIn("PostQueue")).containsExactly("stays");
        assertThat(receive("OtherQueue")).containsExactly("a1", "a2");
        assertThat(receiveAll("OtherQueue")).containsExactly("b1");
        advanceAndSweep(Duration.ofMinutes(61));
        assertThat(receiveAll("OtherQueue")).containsExactly("later");
        assertThat(removalCounts()).isEqualTo(Map.of(Removal.MOVED, 4L));
    }

    @Test
    void aParkedGroupMovesInOrderAndIsNoLongerParked() {
        onPoison("PARK");
        String[] bodies = IntStream.range(0, 120).mapToObj(i -> "a" + i).toArray(String[]::new);
        post(bodies);
        failNext("PostQueue", "no");
        post("a120");

        assertOutcome(run(repairs().move("PostQueue", "Other").where("JMSXGroupID = 'a'")), 121, Map.of());

        assertThat(receiveAll("OtherQueue")).startsWith(bodies).endsWith("a120").hasSize(121);
        assertThat(views().parkedGroups().stream()).isEmpty();
    }

    @Test
    void purgingThePoisonMessageFreesItsGroup() {
        onPoison("PARK");
        session.post("Post", text("poison").withGroupKey("a").withHeader("bad", true));
        post("a2");
        failNext("PostQueue", "no");

        assertOutcome(run(repairs().purge("PostQueue").where("bad")), 1, Map.of());

        assertThat(receiveAll("PostQueue")).containsExactly("a2");
    }

    @Test
    void onlyAWholeDialogWhoseFarSideHasEndedIsTaken() {
        client("open");
        client("whole 1", "whole 2").end();
        Dialog partly = client("part 1");
        partly.send(OutgoingMessage.of("Request", "part 2").withHeader("keep", true));
        partly.end();
        BulkRepair move = repairs().move("ServerQueue", "Other").where("keep IS NULL");

        assertOutcome(move.dryRun(progress -> {}), 2, Map.of(DIALOG_OPEN, 2L));
        assertOutcome(run(move), 2, Map.of(DIALOG_OPEN, 2L));
        assertThat(receive("OtherQueue")).containsExactly("whole 1", "whole 2");
        assertOutcome(run(repairs().purge("ServerQueue")), 2, Map.of(DIALOG_OPEN, 1L));

        advanceAndSweep(Duration.ZERO);
        assertThat(receiveAll("ServerQueue")).containsExactly("open");
        assertThat(views().endpoints().stream()).hasSize(2);
        assertThat(removalCounts()).isEqualTo(Map.of(Removal.MOVED, 2L, Removal.OPERATOR, 2L));
    }

    @Test
    void aDialogMovesWholeOrNotAtAll() {
        client("one", "two", "three").end();
        execute("ALTER QUEUE OtherQueue WITH MAX_MESSAGES = 2");

        assertOutcome(run(repairs().move("ServerQueue", "Other")), 0, Map.of(QUEUE_FULL, 3L));

        assertThat(bodiesIn("OtherQueue")).isEmpty();
        assertThat(receiveAll("ServerQueue")).containsExactly("one", "two", "three", "END_DIALOG");
        assertThat(removalCounts()).isEmpty();
    }

    @Test
    void aDialogThatAReaderBeginsAfterTheCountIsLeft() {
        Dialog client = client();
        client.send(OutgoingMessage.of("Request", "first").withHeader("keep", true));
        send(client, "second").end();
        session.post("Server", OutgoingMessage.of("Request", "post"));
        BulkRepair purge = repairs().purge("ServerQueue").where("keep IS NULL");
        BulkRepair.Progress counted = purge.dryRun(progress -> {});
        assertThat(next("ServerQueue").text()).isEqualTo("first");

        assertOutcome(run(purge.asCounted(counted.confirmation())), 1, Map.of(DIALOG_OPEN, 1L));

        assertThat(bodiesIn("ServerQueue")).containsExactly("second");
    }

    @Test
    void theDialogsOfAGroupMoveInTheOrderOfReceivingUnlessItHasAReminder() {
        Dialog first = client();
        Dialog second = talk(session).inGroup(first.groupId()).begin();
        Dialog firstServer = server(first);
        send(server(second), "1", "2").end();
        send(firstServer, "3").end();
        session.reminders(first.groupId()).set("chase", Duration.ofDays(1));
        BulkRepair move = repairs().move("ClientQueue", "DLQ");

        assertOutcome(run(move), 0, Map.of(DIALOG_OPEN, 3L));
        session.reminders(first.groupId()).cancel("chase");
        assertOutcome(run(move), 3, Map.of());

        assertOutcome(run(repairs().replay("DLQ")), 3, Map.of());
        assertThat(receiveAll("ClientQueue")).containsExactly("1", "2", "3");
    }

    @Test
    void aReminderThatIsSetWhileAPurgeWaitsForItsGroupIsKept() throws Exception {
        client("one").end();
        BrokerSession holder = localSession();
        holder.begin();
        holder.reminders(holder.nextGroup("ServerQueue").orElseThrow()).set("deadline", Duration.ofDays(1));
        Future<BulkRepair.Progress> purge = blocked(() -> run(repairs().purge("ServerQueue")));

        holder.commit();

        assertThat(purge.get().done()).isZero();
        assertThat(removalCounts()).isEmpty();
    }

    @Test
    void aFailedDialogIsPurgedWithItsError() {
        client("one", "two").endWithError(50_000, "no");

        assertOutcome(run(repairs().purge("ServerQueue")), 2, Map.of());

        advanceAndSweep(Duration.ZERO);
        assertThat(views().endpoints().stream()).isEmpty();
        assertThat(removalCounts()).isEqualTo(Map.of(Removal.OPERATOR, 2L));
    }

    @Test
    void aPurgeSparesWhatWasPreparedBeforeItsCountAndCommitsAfterIt() {
        Transaction late = broker.engine().transactions().begin();
        late.run(statements -> {
            statements.post("Post", text("late"));
            return statements;
        });
        late.prepare(new BranchId(1, "01", "01"));
        post("old");
        BulkRepair.Progress counted = repairs().purge("PostQueue").dryRun(progress -> {});
        late.commitPrepared();
        BulkRepair purge = repairs().purge("PostQueue").asCounted(counted.confirmation());

        if (TestStore.KIND == TestStore.Kind.SQLITE) {
            assertOutcome(run(purge), 1, Map.of());
        } else {
            assertRefused(BrokerException.INVALID_ARGUMENT, () -> run(purge)).hasMessageContaining("Count them again");
        }

        assertThat(bodiesIn("PostQueue")).contains("late");
    }

    @Test
    void aDelayOutlastsAMoveToTheDeadLettersAndAReplay() {
        session.post("Post", text("later").withDelay(Duration.ofHours(1)));
        run(repairs().move("PostQueue", "DLQ"));

        assertOutcome(run(repairs().replay("DLQ")), 1, Map.of());

        advanceAndSweep(Duration.ofMinutes(59));
        assertThat(receiveAll("PostQueue")).isEmpty();
        advanceAndSweep(Duration.ofMinutes(2));
        assertThat(receiveAll("PostQueue")).containsExactly("later");
    }

    @Test
    void aLongDialogMovesInOrder() {
        String[] bodies = numbered(120);
        session.begin();
        client(bodies).end();
        session.commit();

        assertOutcome(run(repairs().move("ServerQueue", "Other")), 120, Map.of());

        assertThat(receiveAll("OtherQueue")).containsExactly(bodies);
        assertThat(receiveAll("ServerQueue")).isEmpty();
    }

    @Test
    void aPurgeDestroysNothingThatItHasNotCounted() {
        post("one", "two");
        Dialog endsLater = client("talk");
        BulkRepair.Progress posts = repairs().purge("PostQueue").dryRun(progress -> {});
        BulkRepair.Progress dialogs = repairs().purge("ServerQueue").dryRun(progress -> {});
        assertThat(next("PostQueue").text()).isEqualTo("one");
        post("new");
        endsLater.end();

        assertOutcome(run(repairs().purge("PostQueue").asCounted(posts.confirmation())), 1, Map.of());
        assertOutcome(
                run(repairs().purge("ServerQueue").asCounted(dialogs.confirmation())), 0, Map.of(DIALOG_OPEN, 1L));

        assertThat(bodiesIn("PostQueue")).containsExactly("new");
        assertRefused(
                BrokerException.INVALID_ARGUMENT,
                () -> repairs().purge("PostQueue").asCounted("yes"));
        assertRefused(
                BrokerException.INVALID_ARGUMENT,
                () -> repairs().purge("OtherQueue").asCounted(posts.confirmation()));
    }

    @Test
    void aQueueWithNoServiceHasNothingToPurge() {
        execute("CREATE QUEUE Unused");
        post("safe");

        assertOutcome(run(repairs().purge("Unused")), 0, Map.of());

        assertThat(bodiesIn("PostQueue")).containsExactly("safe");
    }

    @Test
    void aServiceThatDoesNotAcceptTheTypeGetsNothing() {
        client("one", "two").end();
        BulkRepair move = repairs().move("ServerQueue", "Post");

        assertOutcome(move.dryRun(progress -> {}), 0, Map.of(REFUSED, 2L));
        assertOutcome(run(move), 0, Map.of(REFUSED, 2L));

        assertThat(bodiesIn("ServerQueue")).containsExactly("one", "two");
        assertRefused(ErrorNumber.NO_SUCH_SERVICE, () -> run(repairs().move("ServerQueue", "Nobody")));
    }

    @Test
    void aMoveWithinItsQueueEnds() {
        String[] bodies = numbered(70);
        post(bodies);

        assertOutcome(run(repairs().move("PostQueue", "Post")), 70, Map.of());

        assertThat(bodiesIn("PostQueue")).containsExactly(bodies);
    }
}
