package dev.parley.runtime.xa;

import static java.util.Objects.requireNonNull;
import static javax.transaction.xa.XAResource.TMENDRSCAN;
import static javax.transaction.xa.XAResource.TMFAIL;
import static javax.transaction.xa.XAResource.TMJOIN;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMRESUME;
import static javax.transaction.xa.XAResource.TMSTARTRSCAN;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static javax.transaction.xa.XAResource.TMSUSPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.XABrokerSession;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.transaction.Transaction;
import dev.parley.runtime.Parley;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.XASession;
import dev.parley.testing.broker.BrokerTest;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The XA protocol, step by step, as a transaction manager would drive it. */
@Tag("xa-resource")
class XAResourceTest extends BrokerTest {

    private static final Xid XID = new BranchId(1, "0a", "01");
    private static final Xid SIBLING = new BranchId(1, "0a", "02");

    private XABrokerSession enlisted;
    private XAResource resource;

    @BeforeEach
    void connect() {
        enlisted = new XASession(broker.connect());
        resource = enlisted.xaResource();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPreparedBranchHoldsItsGroupOverARestartAndIsFinishedOnce(boolean commit) throws XAException {
        client("first", "second");
        resource.start(XID, TMNOFLAGS);
        send(enlisted.receive("ServerQueue").first().orElseThrow().dialog(), "reply");
        resource.end(XID, TMSUCCESS);
        assertThat(resource.prepare(XID)).isEqualTo(XAResource.XA_OK);

        restart();
        assertFails(XAException.XAER_RMFAIL, () -> resource.recover(TMSTARTRSCAN));
        assertFails(XAException.XA_RETRY, () -> resource.commit(XID, false));
        connect();

        assertThat(receive("ServerQueue")).isEmpty();
        assertThat(resource.recover(TMSTARTRSCAN | TMENDRSCAN)).containsExactly(XID);
        assertThat(resource.recover(TMNOFLAGS)).isEmpty();
        assertThat(resource.recover(TMENDRSCAN)).isEmpty();
        assertFails(XAException.XAER_PROTO, () -> resource.commit(XID, true));
        ThrowingCallable finish = commit ? () -> resource.commit(XID, false) : () -> resource.rollback(XID);
        assertThatCode(finish).doesNotThrowAnyException();
        assertFails(XAException.XAER_NOTA, finish);
        assertThat(receive("ServerQueue")).isEqualTo(commit ? List.of("second") : List.of("first", "second"));
        assertThat(receive("ClientQueue")).isEqualTo(commit ? List.of("reply") : List.of());
    }

    @Test
    void aYesVoteIsFinalThoughTheQueueHasFilledUp() throws XAException {
        execute("ALTER QUEUE ServerQueue WITH MAX_MESSAGES = 1");
        resource.start(XID, TMNOFLAGS);
        send(talk(enlisted).begin(), "prepared");
        resource.end(XID, TMSUCCESS);
        resource.prepare(XID);
        client("filling");

        resource.commit(XID, false);

        assertThat(List.of(next("ServerQueue").text(), next("ServerQueue").text()))
                .containsExactlyInAnyOrder("prepared", "filling");
    }

    @Test
    void aYesVoteIsFinalThoughTheQueueIsDisabledAndTheDialogExpires() throws XAException {
        resource.setTransactionTimeout(1);
        resource.start(XID, TMNOFLAGS);
        send(talk(enlisted).lifetime(Duration.ofSeconds(1)).begin(), "a");
        resource.end(XID, TMSUCCESS);
        resource.prepare(XID);
        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        advance(Duration.ofHours(1));

        broker.connect().xaResource().commit(XID, false);

        execute("ALTER QUEUE ServerQueue WITH STATUS = ON");
        assertThat(receiveSoon("ServerQueue")).containsExactly("ERROR -8489", "a");
    }

    @Test
    void aBranchThatChangedNothingIsReadOnlyAndFreesItsLocks() throws XAException {
        client("a");
        resource.start(XID, TMNOFLAGS);
        assertThat(enlisted.nextGroup("ServerQueue")).isPresent();
        resource.end(XID, TMSUCCESS);

        assertThat(resource.prepare(XID)).isEqualTo(XAResource.XA_RDONLY);

        assertThat(receive("ServerQueue")).containsExactly("a");
        assertFails(XAException.XAER_NOTA, () -> resource.commit(XID, false));
    }

    @Test
    void joinedSessionsShareLocksAndMayBeEndedTwice() throws XAException {
        XABrokerSession other = new XASession(broker.connect());
        resource.start(XID, TMNOFLAGS);
        other.xaResource().start(XID, TMJOIN);
        send(other.resume(send(talk(enlisted).begin(), "a").handle()), "b");
        resource.end(XID, TMSUCCESS);
        assertFails(XAException.XAER_PROTO, () -> resource.prepare(XID));
        other.xaResource().end(XID, TMSUCCESS);
        other.xaResource().end(XID, TMSUCCESS);

        resource.commit(XID, true);

        assertThat(receive("ServerQueue")).containsExactly("a", "b");
    }

    @Test
    void siblingBranchesShareLocksAndTheLastCarriesTheWork() throws XAException {
        XABrokerSession other = new XASession(broker.connect());
        resource.start(XID, TMNOFLAGS);
        other.xaResource().start(SIBLING, TMNOFLAGS);
        send(other.resume(send(talk(enlisted).begin(), "a").handle()), "b");
        resource.end(XID, TMSUCCESS);
        other.xaResource().end(SIBLING, TMSUCCESS);

        assertThat(resource.prepare(XID)).isEqualTo(XAResource.XA_RDONLY);
        assertThat(resource.prepare(SIBLING)).isEqualTo(XAResource.XA_OK);
        resource.commit(SIBLING, false);

        assertThat(receive("ServerQueue")).containsExactly("a", "b");
    }

    @Test
    void workWhileSuspendedIsOutsideTheBranch() throws XAException {
        resource.start(XID, TMNOFLAGS);
        Dialog inside = send(talk(enlisted).begin(), "inside");
        resource.end(XID, TMSUSPEND);
        send(talk(enlisted).begin(), "outside");
        resource.start(XID, TMRESUME);
        send(inside, "inside again");
        resource.end(XID, TMSUSPEND);
        resource.end(XID, TMFAIL);

        assertFails(XAException.XA_RBROLLBACK, () -> resource.prepare(XID));

        assertThat(receive("ServerQueue")).containsExactly("outside");
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void callsOutOfOrderGetTheirCodes() throws XAException {
        assertFails(XAException.XAER_NOTA, () -> resource.start(XID, TMJOIN));
        assertFails(XAException.XAER_NOTA, () -> resource.start(XID, TMRESUME));
        assertFails(XAException.XAER_NOTA, () -> resource.end(XID, TMSUCCESS));
        assertFails(XAException.XAER_NOTA, () -> resource.prepare(XID));
        assertFails(XAException.XAER_NOTA, () -> resource.forget(XID));
        assertFails(XAException.XAER_INVAL, () -> resource.start(XID, TMFAIL));
        assertFails(XAException.XAER_INVAL, () -> resource.recover(TMJOIN));
        assertFails(XAException.XAER_INVAL, () -> resource.setTransactionTimeout(-1));
        enlisted.begin();
        assertFails(XAException.XAER_OUTSIDE, () -> resource.start(XID, TMNOFLAGS));
        enlisted.rollback();
        resource.start(XID, TMNOFLAGS);
        assertFails(XAException.XAER_PROTO, () -> resource.start(SIBLING, TMNOFLAGS));
        assertRefused(BrokerException.TRANSACTION_STATE, enlisted::begin);
        assertRefused(BrokerException.TRANSACTION_STATE, enlisted::commit);
        resource.end(XID, TMSUCCESS);
        assertFails(XAException.XAER_DUPID, () -> resource.start(XID, TMNOFLAGS));
        assertFails(XAException.XAER_PROTO, () -> resource.start(XID, TMRESUME));
        assertFails(XAException.XAER_PROTO, () -> resource.commit(XID, false));
    }

    @Test
    void aRollbackBeforeTheEndIsRefusedAndLeavesTheWork() throws XAException {
        client("first");
        resource.start(XID, TMNOFLAGS);
        assertThat(enlisted.receive("ServerQueue").first()).isPresent();

        assertFails(XAException.XAER_PROTO, () -> resource.rollback(XID));

        resource.end(XID, TMSUCCESS);
        resource.commit(XID, true);
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void anotherThreadMayRollBackABranchThatIsStillActive() throws Exception {
        client("first");
        resource.start(XID, TMNOFLAGS);
        assertThat(enlisted.receive("ServerQueue").first()).isPresent();

        FutureTask<Boolean> rollback = new FutureTask<>(() -> {
            resource.rollback(XID);
            return true;
        });
        new Thread(rollback).start();

        assertThat(rollback.get()).isTrue();
        assertRefused(BrokerException.TRANSACTION_STATE, () -> talk(enlisted).begin());
    }

    @Test
    void aRollbackFromAnotherThreadEndsALockWaitAndNothingSlipsIntoAutoCommit() throws Exception {
        Dialog client = client();
        holdingElsewhere(client);
        Future<Dialog> waiting = blocked(() -> {
            resource.start(XID, TMNOFLAGS);
            return enlisted.resume(client.handle());
        });

        resource.end(XID, TMFAIL);
        resource.rollback(XID);

        assertThatThrownBy(waiting::get).cause().isInstanceOf(BrokerException.class);
        assertRefused(BrokerException.TRANSACTION_STATE, () -> talk(enlisted).begin());
    }

    @Test
    void anUnpreparedBranchTimesOutAndItsWaitEnds() throws XAException {
        client("a");
        resource.setTransactionTimeout(5);
        resource.start(XID, TMNOFLAGS);
        enlisted.receive("ServerQueue").messages();
        Future<Optional<UUID>> waiting = blocked(() -> enlisted.nextGroup("ClientQueue", Duration.ofHours(1)));

        advance(Duration.ofSeconds(5));

        assertThat(next("ServerQueue").lastFailure()).contains("The transaction timed out.");
        assertThatThrownBy(waiting::get).hasMessageContaining("timed out");
        resource.end(XID, TMSUCCESS);
        assertFails(XAException.XA_RBTIMEOUT, () -> resource.commit(XID, true));
    }

    @Test
    void aBranchThatIsBeingTimedOutDoesNotVoteYes() throws XAException {
        BrokerConnection connection = broker.connect();
        XAResource late = connection.xaResource();
        late.setTransactionTimeout(5);
        late.start(XID, TMNOFLAGS);
        send(talk(new XASession(connection)).begin(), "a");
        Transaction transaction = requireNonNull(connection.transaction());
        late.end(XID, TMSUCCESS);

        // Holding the monitor stops the timeout between its decision and its rollback.
        synchronized (transaction) {
            advance(Duration.ofSeconds(5));
            await().until(() -> Thread.getAllStackTraces().entrySet().stream()
                    .filter(thread -> thread.getKey().getState() == Thread.State.BLOCKED)
                    .flatMap(thread -> Arrays.stream(thread.getValue()))
                    .anyMatch(frame -> frame.getMethodName().equals("timeOut")));

            assertFails(XAException.XA_RBTIMEOUT, () -> late.prepare(XID));
        }
        assertThat(late.recover(TMSTARTRSCAN)).isEmpty();
    }

    @Test
    void recognisesItsBrokerThroughAWrapperButNoOtherBroker() throws XAException {
        XAResource inner = broker.connect().xaResource();
        XAResource wrapped = (XAResource) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {XAResource.class},
                (proxy, method, arguments) -> method.invoke(inner, arguments));

        assertThat(resource.isSameRM(wrapped)).isTrue();
        try (Parley other = Parley.open(directory.resolve("other"))) {
            assertThat(resource.isSameRM(other.createXASession().xaResource())).isFalse();
        }
    }

    private static void assertFails(int errorCode, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(XAException.class).hasFieldOrPropertyWithValue("errorCode", errorCode);
    }
}
