package dev.parley.engine.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.Reminders;
import dev.parley.Savepoint;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.model.Removal;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.SweepTask;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The named reminders of a group. */
class RemindersTest extends BrokerTest {

    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void theyArriveInTheirGroupAtTheirTimesThroughARestart() {
        UUID group = client().groupId();
        session.reminders(group).set("second", HOUR.multipliedBy(2), "body");
        session.reminders(group).set("first", now().plus(HOUR));
        session.reminders(client().groupId()).set("first", HOUR.multipliedBy(9));
        restart();

        advanceAndSweep(HOUR.minusMillis(1));
        assertThat(receiveAll("ClientQueue")).isEmpty();
        advanceAndSweep(HOUR.multipliedBy(2));

        List<ReceivedMessage> due =
                session.receive("ClientQueue").inGroup(group).messages();
        assertThat(describe(due)).containsExactly("first", "second body");
        assertThat(due)
                .extracting(ReceivedMessage::kind, ReceivedMessage::groupId)
                .containsOnly(tuple(MessageKind.REMINDER, group));
        assertThat(removalCounts()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneIsReplacedOrCancelledWhetherItIsDueOrNot(boolean due) {
        Reminders reminders = session.reminders(client().groupId());
        reminders.set("replaced", HOUR, "old");
        reminders.set("cancelled", HOUR);
        advanceAndSweep(due ? HOUR : Duration.ZERO);

        reminders.set("replaced", HOUR.multipliedBy(2), "new");
        assertThat(List.of(reminders.cancel("cancelled"), reminders.cancel("cancelled")))
                .containsExactly(true, false);

        advanceAndSweep(HOUR);
        assertThat(receiveAll("ClientQueue")).isEmpty();
        advanceAndSweep(HOUR);
        assertThat(receiveAll("ClientQueue")).containsExactly("replaced new");
        assertThat(removalCounts()).isEqualTo(Map.of(Removal.CANCELLED, 2L));
    }

    @Test
    void theyFollowTheTransactionAndItsSavepoints() {
        UUID group = client().groupId();
        session.reminders(group).set("a", HOUR, "stored");
        BrokerSession changing = inTransaction();
        changing.reminders(group).cancel("a");
        changing.reminders(group).set("b", HOUR, "rolled back");
        changing.rollback();

        changing.begin();
        Reminders reminders = changing.reminders(group);
        reminders.set("c", HOUR.plusSeconds(1), "kept");
        Savepoint before = changing.savepoint();
        reminders.set("a", HOUR, "taken back");
        reminders.set("c", HOUR, "taken back");
        before.rollback();
        reminders.set("d", HOUR);
        assertThat(reminders.cancel("d")).isTrue();
        changing.commit();

        advanceAndSweep(HOUR.multipliedBy(2));
        assertThat(receiveAll("ClientQueue")).containsExactly("a stored", "c kept");
    }

    @Test
    void theyGoWhenTheLastDialogIsEndedOrHasMovedAndTheStateWithThem() {
        Dialog first = client();
        UUID group = first.groupId();
        Dialog second = talk(session).inGroup(group).begin();
        Dialog moving = client();
        session.reminders(moving.groupId()).set("left behind", HOUR);
        session.groupState(group).set("state");
        session.reminders(group).set("due", Duration.ZERO, "x".repeat(2_000_000));
        session.reminders(group).set("waiting", HOUR);
        advanceAndSweep(Duration.ZERO);

        first.end();
        assertThat(removalCounts()).isEmpty();
        moving.moveTo(UUID.randomUUID());
        second.end();

        advanceAndSweep(HOUR);
        assertThat(receiveAll("ClientQueue")).isEmpty();
        assertThat(removalCounts()).isEqualTo(Map.of(Removal.CANCELLED, 3L));
        assertThat(session.groupState(group).text()).isEmpty();
    }

    @Test
    void theyGoFromGroupsThatADialogPassesThroughInOneTransaction() {
        BrokerSession work = inTransaction();
        Dialog dialog = talk(work).begin();
        work.reminders(dialog.groupId()).set("first group", HOUR);
        for (String name : List.of("second group", "last group")) {
            dialog.moveTo(UUID.randomUUID());
            work.reminders(dialog.groupId()).set(name, HOUR);
        }
        work.commit();

        advanceAndSweep(HOUR);

        assertThat(receiveAll("ClientQueue")).containsExactly("last group");
        assertThat(removalCounts()).isEqualTo(Map.of(Removal.CANCELLED, 2L));
    }

    @Test
    void theyArriveInOrderInAGroupThatTheSweeperNeverFindsFree() {
        Dialog client = client();
        UUID group = client.groupId();
        for (int hour = 3; hour > 0; hour--) {
            session.reminders(group).set("hour " + hour, HOUR.multipliedBy(hour));
        }
        session.reminders(group).set("cancelled", HOUR);

        synchronized (broker.engine().sweeper()) {
            BrokerSession holder = inTransaction();
            holder.resume(client.handle());
            advanceAndSweep(HOUR.multipliedBy(2));
            holder.reminders(group).cancel("cancelled");
            holder.commit();

            assertThat(receiveAll("ClientQueue")).containsExactly("hour 1", "hour 2");
        }
    }

    @Test
    void manyThatAreDueDoNotHoldUpATimer() {
        BrokerSession work = inTransaction();
        UUID group = talk(work).begin().groupId();
        IntStream.range(0, 700).forEach(number -> work.reminders(group).set("r" + number, HOUR));
        work.commit();
        Dialog timed = client();
        timed.setTimer(HOUR.plusMinutes(1));

        synchronized (broker.engine().sweeper()) {
            advance(HOUR.multipliedBy(2));
            assertThat(broker.engine().sweeper().sweep())
                    .as("reminders are left")
                    .isTrue();

            assertThat(views().queue("ClientQueue").onDialog(timed.handle()).stream())
                    .map(MessageInfo::kind)
                    .containsExactly(MessageKind.TIMER);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void inAGroupOfPostsTheyAndTheStateOutlastItsDialogs(boolean keyed) {
        OutgoingMessage post = OutgoingMessage.of("Request", "start");
        session.post("Server", keyed ? post.withGroupKey("g") : post);
        BrokerSession work = inTransaction();
        UUID group = work.receive("ServerQueue")
                .waitUpTo(PATIENCE)
                .first()
                .orElseThrow()
                .groupId();
        work.groupState(group).set("kept");
        work.reminders(group).set("deadline", HOUR);
        UUID side =
                work.dialog().from("Server").to("Client").inGroup(group).begin().handle();
        work.commit();

        session.resume(side).end();
        advanceAndSweep(HOUR);

        assertThat(session.groupState(group).text()).contains("kept");
        assertThat(receiveAll("ServerQueue")).containsExactly("deadline");
    }

    @Test
    void theyGoAlsoWhileTheEndedDialogStillHasMessagesToSend() {
        Dialog client = client();
        client.send(OutgoingMessage.of("Request", "a").withDelay(HOUR.multipliedBy(2)));
        session.reminders(client.groupId()).set("a", HOUR);
        client.end();

        advanceAndSweep(HOUR);
        assertThat(receiveAll("ClientQueue")).isEmpty();
        assertThat(removalCounts()).isEqualTo(Map.of(Removal.CANCELLED, 1L));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void inAGroupOfPostsOneKeepsTheGroupAndItsStateAndCanSetItselfAgain(boolean keyed) {
        OutgoingMessage post = OutgoingMessage.of("Request", "post");
        session.post("Server", keyed ? post.withGroupKey("cart") : post);
        List<String> seen = new CopyOnWriteArrayList<>();
        listen(Map.of(), delivery -> {
            String before = delivery.groupState().text().orElse("");
            delivery.groupState().set(before + "+");
            if (before.length() < 2) {
                delivery.reminders().set("again", Duration.ZERO);
            }
            seen.add(describe(delivery.messages()) + before);
        });

        await().until(() ->
                seen.size() == 3 && views().groups().stream().findAny().isEmpty());
        assertThat(seen).containsExactly("[post]", "[again]+", "[again]++");
        assertThat(removalCounts()).isEmpty();
    }

    @Test
    void aListenerCanCancelOneThatIsDueForAMessageThatCameBeforeIt() {
        Dialog client = client();
        Dialog server = send(server(client), "just in time");
        session.reminders(client.groupId()).set("deadline", Duration.ZERO);
        advanceAndSweep(Duration.ZERO);
        server.end();
        List<String> seen = new CopyOnWriteArrayList<>();

        listen(Map.of("queue", "ClientQueue"), delivery -> {
            seen.addAll(describe(delivery.messages()));
            delivery.reminders().cancel("deadline");
        });

        await().until(() -> removalCounts().equals(Map.of(Removal.CANCELLED, 1L)) && seen.contains("END_DIALOG"));
        assertThat(seen).containsExactly("just in time", "END_DIALOG");
    }

    @Test
    void oneThatKeepsFailingIsKeptAsADeadLetter() {
        execute(
                "CREATE QUEUE Dead; CREATE SERVICE [" + PoisonHandling.DEAD_LETTERS + "] ON QUEUE Dead ([DEFAULT]);"
                        + " ALTER QUEUE ClientQueue WITH POISON_MESSAGE_HANDLING (STATUS = ON, ACTION = DEAD_LETTER, MAX_ATTEMPTS = 1)");
        session.reminders(client().groupId()).set("fails", Duration.ZERO, "body");
        advanceAndSweep(Duration.ZERO);

        BrokerSession receiver = inTransaction();
        assertThat(receiver.receive("ClientQueue").waitUpTo(PATIENCE).first()).isPresent();
        receiver.rollback();

        ReceivedMessage dead = next("Dead");
        assertThat(dead.text()).isEqualTo("body");
        assertThat(dead.headers()).containsEntry("JMS_SSB_Reminder", "fails");
    }

    @Test
    void theyDoNotCountTowardsAQuotaAndGoWithTheirService() {
        execute("ALTER QUEUE ServerQueue WITH MAX_MESSAGES = 1");
        Dialog client = client();
        Reminders reminders = session.reminders(server(client).groupId());
        reminders.set("a", HOUR);
        reminders.set("b", HOUR);
        send(client, "fits");
        assertThat(receiveAll("ServerQueue")).containsExactly("fits");

        execute("DROP SERVICE Server");
        advanceAndSweep(Duration.ZERO);

        assertThat(removalCounts().values().stream().mapToLong(count -> count).sum())
                .isEqualTo(2);
    }

    @Test
    void badArgumentsAreRefused() {
        Reminders reminders = session.reminders(client().groupId());

        assertRefused(
                        ErrorNumber.NO_SUCH_GROUP,
                        () -> session.reminders(UUID.randomUUID()).set("a", HOUR))
                .hasMessageContaining("Begin a dialog");
        assertRefused(8402, () -> reminders.set("", HOUR)).hasMessageContaining("1 to 256");
        assertRefused(8402, () -> reminders.set("a", HOUR.negated())).hasMessageContaining("negative");
        assertRefused(8402, () -> reminders.set("a", Duration.ofSeconds(Long.MAX_VALUE)))
                .hasMessageContaining("68 years");
    }

    @Test
    void noneOvertakesWhenItsGroupComesFreeInTheMiddleOfAPage() {
        Dialog client = client();
        UUID group = client.groupId();
        for (int hour = 1; hour <= 3; hour++) {
            session.reminders(group).set("hour " + hour, HOUR.multipliedBy(hour));
        }

        synchronized (broker.engine().sweeper()) {
            advance(HOUR.multipliedBy(3));
            List<UUID> due = broker.engine().store().tasks(SweepTask.DEADLINE, now().toEpochMilli(), null, 3).stream()
                    .map(SweepTask.Item::handle)
                    .toList();
            BrokerSession holder = inTransaction();
            holder.resume(client.handle());
            broker.engine().transactions().runAlone(statements -> {
                SweepStatements sweep = new SweepStatements(statements.unit());
                // An earlier pass has met only the last one under the lock, so the next knows its group without asking.
                sweep.process(due.get(2), Budget.of(1), new HashSet<>());
                statements.unit().holders().overdue().startPass(true);

                Set<UUID> passedOver = new HashSet<>();
                sweep.process(due.get(0), Budget.of(1), passedOver);
                holder.rollback();
                sweep.process(due.get(1), Budget.of(1), passedOver);
                return sweep.process(due.get(2), Budget.of(1), passedOver);
            });
            advanceAndSweep(Duration.ZERO);

            assertThat(receiveAll("ClientQueue")).containsExactly("hour 1", "hour 2", "hour 3");
        }
    }
}
