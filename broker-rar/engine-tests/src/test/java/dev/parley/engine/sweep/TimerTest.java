package dev.parley.engine.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimerTest extends BrokerTest {

    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void aTimerFiresOnceOnItsOwnSideEvenAfterDowntime() {
        Dialog client = client();
        server(client);
        client.setTimer(MINUTE);
        advance(MINUTE.minusMillis(1));
        assertThat(session.receive("ClientQueue").onDialog(client.handle()).messages())
                .isEmpty();
        broker.close();
        advance(MINUTE);

        restart();

        ReceivedMessage timer = next("ClientQueue");
        assertThat(timer.kind()).isEqualTo(MessageKind.TIMER);
        assertThat(timer.dialog().state()).isEqualTo(DialogState.CONVERSING);
        advance(MINUTE);
        assertThat(session.receive("ClientQueue").onDialog(client.handle()).messages())
                .isEmpty();
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void aNewTimerReplacesOneThatHasFiredButIsUnread() {
        Dialog client = client();
        client.setTimer(Duration.ZERO);
        await().until(() -> session.nextGroup("ClientQueue").isPresent());

        client.setTimer(MINUTE);

        assertThat(receive("ClientQueue")).isEmpty();
        advance(MINUTE);
        assertThat(next("ClientQueue").kind()).isEqualTo(MessageKind.TIMER);
    }

    @Test
    void aTimerReachesATransactionThatWaitsWhileHoldingItsGroup() throws Exception {
        Dialog client = client();
        client.setTimer(MINUTE);
        session.begin();
        Future<List<ReceivedMessage>> waiting = blocked(() -> session.receive("ClientQueue")
                .onDialog(client.handle())
                .waitUpTo(PATIENCE)
                .messages());

        advance(MINUTE);

        assertThat(describe(waiting.get())).containsExactly("TIMER");
        session.rollback();
        assertThat(next("ClientQueue").kind()).as("the rollback brings it back").isEqualTo(MessageKind.TIMER);
    }

    @Test
    void manyTimersFireThoughTheEarliestAreInALockedGroup() throws Exception {
        session.begin();
        Dialog first = client();
        IntStream.range(0, 600)
                .forEach(i -> talk(session).relatedTo(first).begin().setTimer(MINUTE));
        Dialog last = client();
        last.setTimer(MINUTE.plusSeconds(1));
        session.commit();
        BrokerSession holder = holdingElsewhere(first);

        advance(MINUTE.multipliedBy(2));

        assertThat(next("ClientQueue").dialog()).isEqualTo(last);
        holder.commit();
        List<String> fired = new ArrayList<>();
        await().until(() -> fired.addAll(receive("ClientQueue")) && fired.size() == 600);
    }

    @Test
    void aTimerMustFitTheLifetimeAndTheState() {
        Dialog client = talk(session).lifetime(MINUTE).begin();

        assertRefused(8410, () -> client.setTimer(MINUTE.plusMillis(1)));
        assertRefused(8402, () -> client.setTimer(Duration.ofSeconds(-1)));
        server(client).endWithError(1, "x");
        assertRefused(8458, () -> client.setTimer(Duration.ZERO));
    }

    @Test
    void anExpiredDialogFailsOnBothSidesAndWaitsToBeEnded() {
        Dialog client = talk(session).lifetime(MINUTE).begin();
        Dialog server = server(client);
        send(client, "in time");

        advance(MINUTE);

        assertThat(next("ClientQueue").error().orElseThrow().code()).isEqualTo(-8489);
        assertThat(receiveSoon("ServerQueue")).containsExactly("ERROR -8489", "in time");
        assertRefused(8429, () -> send(client, "late"));
        client.end();
        assertThat(server.state()).isEqualTo(DialogState.ERROR);
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void aDialogThatTheFarSideEndedInTimeDoesNotExpire() {
        send(talk(session).lifetime(MINUTE).begin(), "a").end();

        advance(MINUTE);

        assertThat(receiveSoon("ServerQueue")).containsExactly("a", "END_DIALOG");
    }

    @Test
    void anEndpointGetsOneErrorWhenExpiryMeetsTheFarSidesError() {
        Dialog client = talk(session).lifetime(MINUTE).begin();
        BrokerSession slow = inTransaction();
        Dialog server = server(client);
        send(server, "a");
        slow.resume(server.handle()).endWithError(9, "x");
        advance(MINUTE);
        assertThat(describe(List.of(next("ClientQueue")))).containsExactly("ERROR -8489");

        slow.commit();

        assertThat(next("ClientQueue").text()).isEqualTo("a");
        assertThat(receive("ClientQueue")).isEmpty();
    }
}
