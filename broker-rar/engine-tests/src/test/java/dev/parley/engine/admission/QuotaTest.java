package dev.parley.engine.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.Savepoint;
import dev.parley.testing.broker.BrokerTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuotaTest extends BrokerTest {

    @BeforeEach
    void limitTheServer() {
        execute("ALTER QUEUE ServerQueue WITH MAX_MESSAGES = 2");
    }

    @Test
    void aFullQueueRefusesEveryDialogUntilThereIsRoomOrNoQuota() {
        assertRefused(BrokerException.INVALID_ARGUMENT, () -> execute("ALTER QUEUE ServerQueue WITH MAX_MESSAGES = 0"))
                .hasMessageContaining("Give 1 or more, or UNLIMITED");
        Dialog first = client("a", "b");
        restart();
        Dialog resumed = session.resume(first.handle());
        assertFull(() -> send(resumed, "refused"));
        assertFull(() -> client("refused"));

        assertThat(next("ServerQueue").text()).isEqualTo("a");
        send(resumed, "c");
        assertFull(() -> send(resumed, "refused"));
        execute("ALTER QUEUE ServerQueue WITH MAX_MESSAGES = UNLIMITED");
        send(resumed, "d");

        assertThat(receiveSoon("ServerQueue")).containsExactly("b", "c", "d");
    }

    @Test
    void aTransactionCountsItsOwnSendsAndGoesOnAfterARefusal() {
        BrokerSession sender = inTransaction();
        Dialog one = send(talk(sender).begin(), "a");
        Dialog other = talk(sender).begin();
        assertFull(() -> sender.send(List.of(one, other), OutgoingMessage.of("Request", "both")));
        Savepoint before = sender.savepoint();
        send(one, "undone");
        assertFull(() -> send(one, "refused"));
        before.rollback();
        send(one, "b");
        sender.commit();

        assertThat(receive("ServerQueue")).containsExactly("a", "b");
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void sendersWaitForNobodyAndTheirCommitsAreNotRefused() throws Exception {
        Dialog client = client();
        Dialog server = server(client);
        send(client, "a");
        BrokerSession receiver = holdingElsewhere(server);
        BrokerSession early = inTransaction();
        send(talk(early).begin(), "b");
        send(client, "c");
        assertFull(() -> send(client, "refused"));
        early.commit();
        receiver.rollback();

        assertThat(views().queue("ServerQueue").stream()).hasSize(3);
    }

    @Test
    void theBrokersOwnMessagesPassAndTakeNoRoom() {
        Dialog ending = client();
        Dialog failing = client();
        server(failing);
        server(ending).setTimer(Duration.ofSeconds(1));
        Dialog filling = client("a", "b");
        ending.end();
        failing.endWithError(50001, "No");
        advance(Duration.ofSeconds(2));
        await().until(() -> views().queue("ServerQueue").stream().count() == 5);

        execute("ALTER QUEUE ServerQueue WITH MAX_MESSAGES = 3");
        send(filling, "c");
        assertFull(() -> send(filling, "refused"));
    }

    @Test
    void aTransactionMayPutBackAsManyAsItTakesEvenAboveTheQuota() {
        client("a", "b");
        execute("ALTER SERVICE Client ON QUEUE ServerQueue; ALTER QUEUE ServerQueue WITH MAX_MESSAGES = 1");
        BrokerSession worker = inTransaction();
        ReceivedMessage taken =
                worker.receive("ServerQueue").waitUpTo(PATIENCE).first().orElseThrow();
        send(taken.dialog(), "reply");
        assertFull(() -> send(taken.dialog(), "refused"));
        worker.commit();

        assertThat(views().queue("ServerQueue").stream().map(message -> message.text()))
                .containsExactlyInAnyOrder("b", "reply");
    }

    @Test
    void receivingFromOneFullQueueGivesNoRoomInAnother() {
        execute("ALTER QUEUE ClientQueue WITH MAX_MESSAGES = 1");
        Dialog client = client();
        send(server(client), "reply");
        send(client, "a");
        send(client, "b");
        BrokerSession worker = inTransaction();
        ReceivedMessage taken =
                worker.receive("ClientQueue").waitUpTo(PATIENCE).first().orElseThrow();

        assertFull(() -> send(taken.dialog(), "refused"));
        worker.rollback();
    }

    @Test
    void aListenerThatMeetsAFullQueueWaitsAndItsMessageIsNotBlamed() {
        execute(
                "ALTER QUEUE ClientQueue WITH MAX_MESSAGES = 1; ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1)");
        Dialog client = client();
        send(server(client), "first");
        send(client, "request");
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        listen(
                Map.of(),
                delivery -> delivery.messages().forEach(message -> {
                    attempts.add(message.attempt());
                    send(message.dialog(), "second");
                }));
        await().until(() -> logged().anyMatch(line -> line.contains("no attempt is counted")));

        assertThat(next("ClientQueue").text()).isEqualTo("first");
        advance(Duration.ofSeconds(1));

        assertThat(next("ClientQueue").text()).isEqualTo("second");
        assertThat(attempts).containsExactly(1, 1);
    }

    @Test
    void aQuotaInBytesTakesWhatFitsToTheByte() {
        execute("ALTER QUEUE ServerQueue WITH MAX_MESSAGES = UNLIMITED, MAX_BYTES = 1 KB");
        restart();
        Dialog client = client();
        assertRefused(BrokerException.QUEUE_FULL, () -> client.send("Request", taking(1025)))
                .hasMessageContainingAll("MAX_BYTES = 1024", "even when empty it has no room for 1025");
        client.send("Request", taking(1000));
        assertRefused(BrokerException.QUEUE_FULL, () -> client.send("Request", taking(25)))
                .hasMessageContainingAll("[dbo].[ServerQueue] is full", "MAX_BYTES = UNLIMITED");
        assertRefused(
                BrokerException.QUEUE_FULL,
                () -> client.send(OutgoingMessage.of("Request", taking(24)).withHeader("counts", 1)));
        client.send("Request", taking(24));

        execute("ALTER QUEUE ServerQueue WITH RETENTION = ON");
        assertThat(next("ServerQueue").body()).isEqualTo(taking(1000));
        client.send("Request", taking(1000));
        assertRefused(BrokerException.QUEUE_FULL, () -> client.send("Request", taking(1)));
    }

    @Test
    void aTransactionMayPutBackAsManyBytesAsItTakes() {
        client().send("Request", taking(100));
        execute("ALTER SERVICE Client ON QUEUE ServerQueue; ALTER QUEUE ServerQueue WITH MAX_BYTES = 10");
        BrokerSession worker = inTransaction();
        Dialog server = worker.receive("ServerQueue")
                .waitUpTo(PATIENCE)
                .first()
                .orElseThrow()
                .dialog();

        server.send("Reply", taking(60));
        assertRefused(BrokerException.QUEUE_FULL, () -> server.send("Reply", taking(41)));
        server.send("Reply", taking(40));
        worker.commit();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1 KB", "1.5 GB", "9000000 TB"})
    void aSizeThatIsNoPositiveBigintIsRefused(String size) {
        assertRefused(
                        BrokerException.INVALID_ARGUMENT,
                        () -> execute("ALTER QUEUE ServerQueue WITH MAX_BYTES = " + size))
                .hasMessageContainingAll("MAX_BYTES is", "Give");
    }

    @Test
    void theManualsExampleRuns() throws IOException {
        execute(Files.readString(Path.of("../../docs/guides/quotas.md")).replaceAll("(?s).*```sql(.*?)```.*", "$1"));

        assertThat(views().queue("Uploads").stream()).isEmpty();
        assertThat(broker.engine()
                        .catalogs()
                        .current()
                        .options()
                        .transmissionQuota()
                        .isUnlimited())
                .isFalse();
    }

    /** The broker adds one byte, which records that the body is no text. */
    private static byte[] taking(int bytes) {
        return new byte[bytes - 1];
    }

    private static void assertFull(ThrowingCallable send) {
        assertRefused(BrokerException.QUEUE_FULL, send)
                .hasMessageContainingAll("[dbo].[ServerQueue] is full", "MAX_MESSAGES = UNLIMITED");
    }
}
