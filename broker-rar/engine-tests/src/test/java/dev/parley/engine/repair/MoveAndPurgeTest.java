package dev.parley.engine.repair;

import static dev.parley.admin.BulkRepair.Obstacle.DIALOG_OPEN;
import static dev.parley.admin.BulkRepair.Obstacle.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.admin.BulkRepair;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.model.Removal;
import java.time.Duration;
import java.util.Map;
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
    void aLongDialogMovesInOrderOverSeveralCommits() {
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
