package dev.parley.engine.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.Savepoint;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransmissionQuotaTest extends BrokerTest {

    @BeforeEach
    void limitTheTransmissionQueue() {
        execute("ALTER DATABASE CURRENT SET TRANSMISSION_QUEUE (MAX_MESSAGES = 2)");
    }

    @Test
    void onlyASendWhoseMessageWouldWaitIsRefusedAndNothingIsLost() {
        execute("CREATE ROUTE Away WITH SERVICE_NAME = 'Far', ADDRESS = 'TCP://127.0.0.1:1'");
        send(to(session, "Far"), "for another broker");
        send(to(session, "Later"), "with no route");
        restart();

        assertFull(() -> send(to(session, "Far"), "refused"));
        assertFull(() -> send(to(session, "Later"), "refused"));
        Dialog local = client("a");
        send(local, "b");
        for (String obstacle :
                List.of("ALTER QUEUE ServerQueue WITH STATUS = OFF", "ALTER DATABASE CURRENT SET DISABLE_BROKER")) {
            execute(obstacle);
            assertFull(() -> send(local, "refused"));
            assertFull(() -> client("refused"));
            execute("ALTER QUEUE ServerQueue WITH STATUS = ON; ALTER DATABASE CURRENT SET ENABLE_BROKER");
        }
        assertThat(receive("ServerQueue")).containsExactly("a", "b");

        execute("CREATE SERVICE Later ON QUEUE ServerQueue (Talk)");
        assertThat(receiveSoon("ServerQueue")).containsExactly("with no route");
        send(to(session, "Far"), "fits now");
        assertThat(views().transmissionQueue().stream().map(message -> message.text()))
                .containsExactlyInAnyOrder("for another broker", "fits now");
    }

    @Test
    void endsAndErrorsPassAndTakeNoRoom() {
        Dialog ending = client();
        Dialog failing = client();
        server(ending);
        server(failing);
        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        Dialog filling = client("a", "b");

        ending.end();
        failing.endWithError(50001, "No");

        assertThat(views().transmissionQueue().stream()).hasSize(4);
        execute("ALTER DATABASE CURRENT SET TRANSMISSION_QUEUE (MAX_MESSAGES = 3)");
        send(filling, "c");
        assertFull(() -> send(filling, "refused"));
    }

    @Test
    void aTransactionCountsItsOwnSendsAndARefusedOneTakesNoRoomAnywhere() {
        execute("ALTER QUEUE ServerQueue WITH MAX_MESSAGES = 1");
        BrokerSession sender = inTransaction();
        Dialog waiting = send(to(sender, "Later"), "a");
        Dialog local = talk(sender).begin();
        Savepoint before = sender.savepoint();
        send(waiting, "undone");
        assertFull(() -> sender.send(List.of(local, waiting), OutgoingMessage.of("Request", "refused")));
        send(local, "undone too");
        before.rollback();

        sender.send(List.of(local, waiting), OutgoingMessage.of("Request", "b"));
        sender.commit();

        assertThat(receive("ServerQueue")).containsExactly("b");
        assertThat(views().transmissionQueue().stream().map(message -> message.text()))
                .containsExactly("a", "b");
    }

    @Test
    void aCommitIsNotRefusedThoughTheQueueHasFilledOrTheWayHasClosedSinceTheSend() {
        BrokerSession early = inTransaction();
        send(to(early, "Later"), "a");
        send(talk(early).begin(), "b");
        send(to(session, "Later"), "c", "d");
        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");

        early.commit();

        assertThat(views().transmissionQueue().stream()).hasSize(4);
    }

    @Test
    void aListenerWhoseReplyIsRefusedWaitsAndItsMessageIsNotBlamed() {
        client("request");
        send(to(session, "Later"), "a", "b");
        execute(
                "ALTER QUEUE ClientQueue WITH STATUS = OFF; ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1)");
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        listen(
                Map.of(),
                delivery -> delivery.messages().forEach(message -> {
                    attempts.add(message.attempt());
                    send(message.dialog(), "reply");
                }));
        await().until(() -> logged().anyMatch(line -> line.contains("no attempt is counted")));

        execute("ALTER QUEUE ClientQueue WITH STATUS = ON");
        advance(Duration.ofSeconds(1));

        assertThat(next("ClientQueue").text()).isEqualTo("reply");
        assertThat(attempts).containsExactly(1, 1);
    }

    @Test
    void aMisspeltOptionIsRefusedAndNotSkipped() {
        assertRefused(102, () -> execute("ALTER DATABASE CURRENT SET TRANSMISSION_QUOTA (MAX_BYTES = 1 GB)"))
                .hasMessageContaining("TRANSMISSION_QUOTA");
    }

    private static Dialog to(BrokerSession on, String service) {
        return talk(on).to(service).encryption(false).begin();
    }

    private static void assertFull(ThrowingCallable send) {
        assertRefused(BrokerException.QUEUE_FULL, send)
                .hasMessageContainingAll(
                        "The transmission queue is full", "TRANSMISSION_QUEUE (MAX_MESSAGES = UNLIMITED)");
    }
}
