package dev.parley.engine.poison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import dev.parley.Savepoint;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.Selection;
import dev.parley.engine.transaction.Transaction;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.store.StoreSamples;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Deliveries are counted apart from failures, and that count never falls. */
class DeliveryCountTest extends BrokerTest {
    private static final RollbackCause EXCUSED = RollbackCause.excused("A deadlock.");

    @Test
    void aDeliveryThatIsNoFailureIsRememberedOverARestart() {
        client("twice", "once");
        assertThat(receiveAndRollBack("ServerQueue", 1, EXCUSED)).containsExactly(1);
        assertThat(receiveAndRollBack("ServerQueue", 2, EXCUSED)).containsExactly(2, 1);

        restart();

        assertThat(receiveAndRollBack("ServerQueue", 2, EXCUSED)).containsExactly(3, 2);
        assertThat(session.receive("ServerQueue").messages())
                .extracting(ReceivedMessage::attempt)
                .containsExactly(1, 1);
    }

    @Test
    void aCloseInTheMiddleOfADeliveryFlagsThatMessageAlone() {
        client("under way", "untouched");
        advance(Duration.ofSeconds(1));
        receive(broker.engine().transactions().begin(), "ServerQueue", 1);

        restart();

        assertThat(receiveAndRollBack("ServerQueue", 2, EXCUSED)).containsExactly(2, 1);
    }

    @Test
    @Tag("xa-resource")
    void aBranchThatRecoveryRollsBackHasBeenADelivery() {
        client("prepared", "untouched");
        Transaction transaction = broker.engine().transactions().begin();
        receive(transaction, "ServerQueue", 1);
        transaction.prepare(StoreSamples.branch(1));

        restart();
        broker.engine().recovery().finish(StoreSamples.branch(1), false);

        assertThat(receiveAndRollBack("ServerQueue", 2, EXCUSED)).containsExactly(2, 1);
    }

    @Test
    void theCountGoesOnRisingWhenAParkedGroupIsRetried() {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 1)");
        client("bad");
        receiveAndRollBack("ServerQueue", 1, RollbackCause.of("It threw."));

        broker.engine()
                .repairs()
                .retry(views().parkedGroups().stream().findFirst().orElseThrow().id());

        assertThat(receiveAndRollBack("ServerQueue", 1, EXCUSED)).containsExactly(2);
    }

    @Test
    void onlyWhatASavepointPutsBackIsRedelivered() {
        client("kept", "put back", "untouched");
        session.begin();
        assertThat(next("ServerQueue").text()).isEqualTo("kept");
        Savepoint savepoint = session.savepoint();
        assertThat(next("ServerQueue").text()).isEqualTo("put back");
        savepoint.rollback();
        session.commit();

        assertThat(receiveAndRollBack("ServerQueue", 9, EXCUSED)).containsExactly(2, 1);
    }

    @Test
    void aNewTimerDoesNotInheritTheCountOfTheLast() {
        Dialog timed = client();
        fireTimer(timed);
        receiveAndRollBack("ClientQueue", 1, EXCUSED);
        assertThat(session.receive("ClientQueue").first().orElseThrow().isRedelivered())
                .isTrue();

        fireTimer(timed);

        assertThat(session.receive("ClientQueue").first().orElseThrow().isRedelivered())
                .isFalse();
    }

    private List<Integer> receiveAndRollBack(String queue, int top, RollbackCause why) {
        Transaction transaction = broker.engine().transactions().begin();
        List<Received> received = receive(transaction, queue, top);
        transaction.rollback(why);
        return received.stream().map(Received::deliveries).toList();
    }

    private void fireTimer(Dialog dialog) {
        dialog.setTimer(Duration.ZERO);
        broker.engine().sweeper().finish();
    }

    private static List<Received> receive(Transaction transaction, String queue, int top) {
        return transaction.run(
                statements -> statements.receive(new Selection(QualifiedName.parse(queue), null, null, top, false)));
    }
}
