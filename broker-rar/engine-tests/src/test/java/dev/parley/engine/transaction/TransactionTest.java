package dev.parley.engine.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.engine.node.Limits;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class TransactionTest extends BrokerTest {

    @Test
    void aTransactionThatTheBrokerRolledBackSaysHowToGoOnAndRollbackMayFollowAFailedCommit() throws Exception {
        restart(new Limits(Duration.ofMillis(1), 1000));
        Dialog client = client();
        holdingElsewhere(client);
        session = localSession();
        session.begin();
        assertRefused(BrokerException.LOCK_TIMEOUT, () -> session.resume(client.handle()));

        assertRefused(BrokerException.TRANSACTION_STATE, session::begin).hasMessageContaining("Call rollback()");
        assertRefused(BrokerException.TRANSACTION_STATE, session::commit);
        session.rollback();

        assertRefused(BrokerException.TRANSACTION_STATE, session::rollback);
        session.begin();
        client("a");
        session.commit();
        assertThat(receive("ServerQueue")).containsExactly("a");
    }

    @Test
    void aRollbackUndoesEveryStatementAndGivesNumbersBack() {
        Dialog client = client();
        Dialog server = server(client);
        UUID group = client.groupId();
        send(server, "reply");
        session.begin();
        Dialog begun = client("never");
        assertThat(receive("ClientQueue")).containsExactly("reply");
        client.setTimer(Duration.ZERO);
        client.moveTo(UUID.randomUUID());
        send(client, "never").end();

        session.rollback();

        assertGone(begun);
        assertThat(client.groupId()).isEqualTo(group);
        assertThat(receive("ClientQueue")).containsExactly("reply");
        send(client, "again");
        assertThat(next("ServerQueue").sequenceNumber()).isEqualTo(1);
    }

    @Test
    void nobodyReceivesAMessageBeforeItsCommitNotEvenItsSender() {
        BrokerSession sender = inTransaction();
        send(talk(sender).begin(), "a");

        assertThat(sender.receive("ServerQueue").messages()).isEmpty();
        assertThat(receive("ServerQueue")).isEmpty();
        sender.commit();
        assertThat(receive("ServerQueue")).containsExactly("a");
    }

    @Test
    void twoSendersOnOneGroupTakeTurns() throws Exception {
        Dialog client = client();
        BrokerSession first = inTransaction();
        send(first.resume(client.handle()), "first");

        Future<Dialog> second = blocked(() -> send(client, "second"));
        first.commit();
        second.get();

        assertThat(receive("ServerQueue")).containsExactly("first", "second");
    }

    @Test
    void aWaiterFollowsADialogThatMovesMeanwhile() throws Exception {
        Dialog client = client();
        UUID fresh = UUID.randomUUID();
        BrokerSession mover = inTransaction();
        mover.resume(client.handle()).moveTo(fresh);

        Future<UUID> group = blocked(client::groupId);
        mover.commit();

        assertThat(group.get()).isEqualTo(fresh);
    }

    @Test
    void aLockTimeoutDoomsTheTransactionAndBlamesNoMessage() throws Exception {
        restart(new Limits(Duration.ofMillis(50), 1000));
        Dialog client = client("a");
        holdingElsewhere(client);
        session.begin();
        next("ServerQueue");

        assertRefused(1222, () -> send(client, "b"))
                .hasMessageContaining("on thread")
                .hasMessageContaining("parley.lockTimeout");

        assertRefused(BrokerException.TRANSACTION_STATE, this::client).hasMessageContaining("stayed locked");
        assertRefused(BrokerException.TRANSACTION_STATE, session::commit);
        assertThat(next("ServerQueue").attempt()).isEqualTo(1);
    }

    @Test
    void aDeadlockRollsBackOneVictimAndLetsTheOtherCommit() throws Exception {
        List<Dialog> dialogs = List.of(client(), client());
        CyclicBarrier bothHold = new CyclicBarrier(2);
        IntFunction<Callable<Integer>> crossing = own -> () -> {
            try (BrokerSession sender = inTransaction()) {
                send(sender.resume(dialogs.get(own).handle()), "from " + own);
                bothHold.await();
                send(sender.resume(dialogs.get(1 - own).handle()), "from " + own);
                sender.commit();
                return 0;
            } catch (BrokerException e) {
                return e.errorNumber();
            }
        };

        List<Future<Integer>> outcomes = threads.invokeAll(List.of(crossing.apply(0), crossing.apply(1)));

        assertThat(List.of(outcomes.get(0).get(), outcomes.get(1).get())).containsExactlyInAnyOrder(0, 1205);
        String survivor = outcomes.get(0).get() == 0 ? "from 0" : "from 1";
        assertThat(List.of(receive("ServerQueue"), receive("ServerQueue"))).containsOnly(List.of(survivor));
    }

    @Test
    void aSecondTransactionOnTheSameThreadFailsAtOnce() {
        Dialog client = client();
        inTransaction().resume(client.handle());

        assertRefused(BrokerException.TRANSACTION_STATE, () -> send(client, "a"))
                .hasMessageContaining("same thread");
    }

    @Test
    void closingASessionRollsBackAndEndsItsDialogViews() {
        session.begin();
        Dialog client = client("a");

        session.close();

        assertRefused(BrokerException.CLOSED, client::canSend).hasMessageContaining("resume");
        session = newSession();
        assertGone(client);
    }

    @Test
    void transactionsNeitherNestNorEndTwice() {
        session = localSession();
        session.begin();
        assertRefused(BrokerException.TRANSACTION_STATE, session::begin);
        session.commit();
        assertRefused(BrokerException.TRANSACTION_STATE, session::commit);
        assertRefused(BrokerException.TRANSACTION_STATE, session::rollback);
    }

    @Test
    void closingTheBrokerEndsWaitsAndBlamesNoMessage() {
        client("a");
        inTransaction().receive("ServerQueue").messages();
        BrokerSession waiter = session;
        Future<Optional<UUID>> waiting = blocked(() -> waiter.nextGroup("ClientQueue", Duration.ofHours(1)));

        restart();

        assertThatThrownBy(waiting::get)
                .cause()
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining("closed");
        assertThat(next("ServerQueue").attempt()).isEqualTo(1);
    }
}
