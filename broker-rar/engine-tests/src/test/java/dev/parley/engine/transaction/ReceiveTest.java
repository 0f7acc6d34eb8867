package dev.parley.engine.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.Receive;
import dev.parley.ReceivedMessage;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReceiveTest extends BrokerTest {

    @Test
    void takesOneGroupAtATimeTheOldestFirst() {
        Dialog first = client("a1");
        client("b1");
        send(first, "a2");

        assertThat(receive("ServerQueue")).containsExactly("a1", "a2");
        assertThat(receive("ServerQueue")).containsExactly("b1");
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void takesAGroupDialogByDialogUpToTop() {
        Dialog first = client();
        Dialog one = server(first);
        Dialog two = server(talk(session).relatedTo(first).begin());
        send(one, "1a");
        send(two, "2a");
        send(one, "1b");
        send(two, "2b");

        assertThat(session.receive("ClientQueue").top(0).waitUpTo(PATIENCE).messages())
                .isEmpty();
        assertThat(describe(session.receive("ClientQueue").top(3).messages())).containsExactly("1a", "1b", "2a");
        assertThat(receive("ClientQueue")).containsExactly("2b");
        assertRefused(8402, () -> session.receive("ClientQueue").top(-1).messages());
    }

    @Test
    void timerAndErrorOvertakeAndWhatTheyOvertookCanStillBeRead() {
        Dialog client = client();
        Dialog server = server(client);
        client.setTimer(Duration.ofSeconds(1));
        send(server, "a", "b").endWithError(5, "no");
        advance(Duration.ofSeconds(1));

        List<ReceivedMessage> overtakers =
                session.receive("ClientQueue").onDialog(client.handle()).top(2).messages();

        assertThat(describe(overtakers)).containsExactly("TIMER", "ERROR 5");
        assertThat(overtakers).allMatch(message -> message.sequenceNumber() < 0);
        assertThat(receiveSoon("ClientQueue")).containsExactly("a", "b");
    }

    @Test
    void passesOverLockedGroupsWhichStillGetMessages() {
        Dialog first = client("a1");
        client("b1");
        BrokerSession holder = inTransaction();
        assertThat(describe(holder.receive("ServerQueue").messages())).containsExactly("a1");

        send(first, "a2");

        assertThat(receive("ServerQueue")).containsExactly("b1");
        assertThat(receive("ServerQueue")).isEmpty();
        assertThat(describe(holder.receive("ServerQueue").messages())).containsExactly("a2");
    }

    @Test
    void aGroupThatTheTransactionHoldsIsEligibleButNotPreferred() {
        Dialog first = client("a1");
        client("b1");
        send(first, "a2");
        client("c1");
        session.begin();

        assertThat(Stream.generate(() -> session.receive("ServerQueue")
                                .first()
                                .map(ReceivedMessage::text)
                                .orElse("none"))
                        .limit(5))
                .containsExactly("a1", "b1", "a2", "c1", "none");
    }

    @Test
    void aDialogFilterReturnsThatDialogButLocksItsGroup() {
        Dialog first = client();
        Dialog second = talk(session).relatedTo(first).begin();
        send(server(first), "one");
        send(server(second), "two");
        BrokerSession holder = inTransaction();

        assertThat(describe(
                        holder.receive("ClientQueue").onDialog(second.handle()).messages()))
                .containsExactly("two");

        assertThat(receive("ClientQueue")).isEmpty();
        assertThat(describe(holder.receive("ClientQueue")
                        .inGroup(holder.resume(first.handle()).groupId())
                        .messages()))
                .containsExactly("one");
    }

    @Test
    void aFilterMustNameSomethingOnThisQueue() {
        Dialog client = client();
        UUID group = client.groupId();

        assertRefused(
                8426,
                () -> session.receive("ClientQueue").onDialog(UUID.randomUUID()).messages());
        assertRefused(
                8436,
                () -> session.receive("ClientQueue").inGroup(UUID.randomUUID()).messages());
        assertRefused(
                        8426,
                        () -> session.receive("ServerQueue")
                                .onDialog(client.handle())
                                .messages())
                .hasMessageContaining("ClientQueue");
        assertRefused(8436, () -> session.receive("ServerQueue").inGroup(group).messages());
        assertRefused(
                8402,
                () -> session.receive("ClientQueue")
                        .inGroup(group)
                        .onDialog(client.handle())
                        .messages());
    }

    @Test
    void aFilterWaitsForALockedGroupButNoLongerThanItsOwnWait() throws Exception {
        Dialog client = client();
        send(server(client), "a");
        BrokerSession holder = holdingElsewhere(client);
        Receive receive = session.receive("ClientQueue").onDialog(client.handle());
        assertThat(receive.waitUpTo(Duration.ofMillis(30)).messages()).isEmpty();

        Future<List<ReceivedMessage>> waiting = blocked(receive::messages);
        holder.commit();

        assertThat(describe(waiting.get())).containsExactly("a");
    }

    @Test
    void aWaitEndsOnACommitAndOnARollback() throws Exception {
        BrokerSession first = inTransaction();
        Future<List<ReceivedMessage>> onCommit =
                blocked(() -> first.receive("ServerQueue").waitUpTo(PATIENCE).messages());
        client("a");
        assertThat(describe(onCommit.get())).containsExactly("a");

        Future<ReceivedMessage> onRollback = blocked(() -> next("ServerQueue"));
        first.rollback();

        assertThat(onRollback.get().text()).isEqualTo("a");
    }

    @Test
    void aDisabledQueueFailsReceiversAlsoThoseThatWait() {
        Future<ReceivedMessage> waiting = blocked(() -> next("ServerQueue"));

        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");

        assertThatThrownBy(waiting::get).cause().hasFieldOrPropertyWithValue("errorNumber", 9617);
        assertRefused(9617, () -> session.nextGroup("ServerQueue"));
    }

    @Test
    void nextGroupLocksAGroupAndConsumesNothing() throws Exception {
        BrokerSession holder = inTransaction();
        assertThat(holder.nextGroup("ServerQueue")).isEmpty();
        Future<Optional<UUID>> waiting =
                blocked(() -> holder.nextGroup("ServerQueue", Duration.ofSeconds(Long.MAX_VALUE)));
        client("a");

        UUID group = waiting.get().orElseThrow();

        assertThat(receive("ServerQueue")).isEmpty();
        assertThat(holder.nextGroup("ServerQueue")).contains(group);
        assertThat(describe(holder.receive("ServerQueue").inGroup(group).messages()))
                .containsExactly("a");
        assertThat(holder.nextGroup("ServerQueue")).isEmpty();
    }

    @Test
    void aMovedDialogTakesItsMessagesAlongAlsoWithinTheTransaction() {
        Dialog moving = client();
        Dialog staying = client();
        send(server(staying), "stays");
        send(server(moving), "moves 1", "moves 2");
        UUID source = moving.groupId();
        UUID destination = staying.groupId();
        session.begin();

        moving.moveTo(destination);

        assertThat(session.receive("ClientQueue").inGroup(source).messages()).isEmpty();
        assertThat(describe(session.receive("ClientQueue")
                        .inGroup(destination)
                        .top(2)
                        .messages()))
                .containsExactly("stays", "moves 1");
        session.commit();
        assertThat(next("ClientQueue").groupId()).isEqualTo(destination);
        assertRefused(8436, () -> session.receive("ClientQueue").inGroup(source).messages());
    }

    @Test
    void aMoveMakesAMissingGroupButCannotChangeService() {
        Dialog client = client();
        UUID fresh = UUID.randomUUID();

        client.moveTo(fresh);
        client.moveTo(fresh);

        assertThat(client.groupId()).isEqualTo(fresh);
        assertRefused(
                8439,
                () -> client.moveTo(talk(session).from("Neighbour").begin().groupId()));
    }

    @Test
    void aMessageInFlightFollowsAMove() {
        Dialog client = client();
        Dialog server = server(client);
        BrokerSession sender = inTransaction();
        send(sender.resume(server.handle()), "in flight");
        UUID fresh = UUID.randomUUID();

        client.moveTo(fresh);
        sender.commit();

        assertThat(next("ClientQueue").groupId()).isEqualTo(fresh);
    }
}
