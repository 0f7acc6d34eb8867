package dev.parley.engine.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.DialogError;
import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-store")
class RemoteDialogTest extends RemoteTest {
    @Test
    void messagesCrossBothWaysInOrderWithTheirHeaders() {
        String[] texts = IntStream.range(0, 300).mapToObj(String::valueOf).toArray(String[]::new);
        near.session.begin();
        Dialog client = talk().begin();
        client.send(OutgoingMessage.of("Text", "één").withHeader("tries", 3));
        send(client, texts);
        near.session.commit();

        ReceivedMessage first = far.next();
        List<ReceivedMessage> rest = new ArrayList<>();
        await().until(() -> rest.addAll(far.session.receive("Inbox").messages()) && rest.size() >= texts.length);
        send(first.dialog(), "thanks");

        assertThat(first.text()).isEqualTo("één");
        assertThat(first.headers()).isEqualTo(Map.of("tries", 3));
        assertThat(rest).extracting(ReceivedMessage::text).containsExactly(texts);
        assertThat(near.take(1)).containsExactly("thanks");
        assertThat(near.endpoints())
                .singleElement()
                .satisfies(endpoint -> assertThat(endpoint.farBrokerInstance()).contains(far.instance()));
        assertThat(far.endpoints())
                .singleElement()
                .extracting(EndpointInfo::conversationId)
                .isEqualTo(client.conversationId());
        assertThat(far.views().groups().stream()).hasSize(1);
    }

    @Test
    void everyOrderOfEndingLeavesNothing() {
        client().end();

        client("only").end();
        assertThat(far.take(1)).containsExactly("only");
        far.next().dialog().end();

        Dialog client = client();
        server(client).end();
        assertThat(near.take(1)).containsExactly("END_DIALOG");
        client.end();

        client = client();
        server(client).endWithError(7, "no");
        assertThat(near.next().error()).contains(new DialogError(7, "no"));
        client.end();

        client = client();
        Dialog server = server(client);
        client.endWithError(8, "no");
        assertThat(far.take(1)).containsExactly("ERROR 8");
        server.end();

        client = client();
        server = server(client);
        near.tap = far.tap = packet -> List.of();
        client.end();
        server.end();
        assertThat(client.state()).isEqualTo(DialogState.DISCONNECTED_OUTBOUND);
        near.tap = far.tap = List::of;

        assertNothingIsLeft();
        assertThat(near.waiting()).isEmpty();
    }

    @Test
    void aFirstMessageIsNotTakenAgainHoweverLongAfterACleanup() {
        near.tap = packet -> List.of();
        Dialog client = client("once");
        Dialog server = far.next().dialog();
        near.run("ALTER ENDPOINT Door STATE = STOPPED");
        awaitStatus(client, "STOPPED");
        server.endWithCleanup();
        await().until(() -> far.endpoints().get(0).state() == DialogState.CLOSED);
        advance(Duration.ofDays(1));
        far.broker.engine().sweeper().finish();

        near.tap = List::of;
        near.run("ALTER ENDPOINT Door STATE = STARTED");
        await().until(() -> near.inTransmission().isEmpty());
        assertThat(far.waiting()).isEmpty();
        client.endWithCleanup();
        await().until(() -> !far.hasRetries());
        assertNothingIsLeft();
    }

    @Test
    void aHigherPriorityGoesFirstAlsoAfterAWait() {
        near.run("""
                ALTER DATABASE CURRENT SET HONOR_BROKER_PRIORITY ON;
                CREATE SERVICE Urgent ON QUEUE Inbox;
                CREATE BROKER PRIORITY Haste FOR CONVERSATION SET (LOCAL_SERVICE_NAME = Urgent, PRIORITY_LEVEL = 9)""").stopRetrying();
        List<Dialog> dialogs =
                List.of(client(), client(), client(), talk().from("Urgent").begin());
        dialogs.forEach(this::server);

        sendOnEach(dialogs);
        assertThat(orderOnTheWire()).hasSize(4).startsWith("3");

        near.run("DROP ROUTE ToServer");
        sendOnEach(dialogs);
        dialogs.forEach(dialog -> awaitStatus(dialog, "CREATE ROUTE"));
        near.route("Server", far);
        assertThat(orderOnTheWire()).hasSize(4).startsWith("3");
    }

    @Test
    void messagesWaitWithAReasonWhileTheFarBrokerIsDownAndSurviveARestart() {
        far.close();
        Dialog client = client("a", "b");
        client.end();
        awaitStatus(client, far.address());

        near.restart();
        assertThat(near.views().transmissionQueue().onDialog(client.handle()).ofService("Client").stream())
                .allSatisfy(message -> {
                    assertThat(message.transmissionStatus().orElseThrow()).contains(far.address());
                    assertThat(message.endpoint().state()).isEqualTo(DialogState.DISCONNECTED_OUTBOUND);
                    assertThat(message.endpoint().farService()).isEqualTo("Server");
                })
                .extracting(MessageInfo::sequenceNumber)
                .containsExactly(0L, 1L, 2L);
        far.open();

        assertThat(far.take(3)).containsExactly("a", "b", "END_DIALOG");
    }

    @Test
    void lostRepeatedAndLatePacketsChangeNothing() {
        Random random = new Random(6);
        for (LoopbackBroker site : List.of(near, far)) {
            site.tap = packet -> switch (random.nextInt(5)) {
                case 0 -> List.of();
                case 1 -> List.of(packet, packet);
                case 2 -> List.of(site.heard.get(random.nextInt(site.heard.size())), packet);
                default -> List.of(packet);
            };
        }
        byte[] large = new byte[400_000];
        random.nextBytes(large);
        String[] texts = IntStream.range(0, 30).mapToObj(String::valueOf).toArray(String[]::new);
        Dialog client = client(texts);
        client.send("Text", large);
        client.end();

        assertThat(far.take(texts.length)).containsExactly(texts);
        assertThat(far.next().body()).isEqualTo(large);
        ReceivedMessage last = far.next();
        assertThat(last.kind()).isEqualTo(MessageKind.END_DIALOG);
        last.dialog().end();
        assertNothingIsLeft();
    }

    private void sendOnEach(List<Dialog> dialogs) {
        far.heard.clear();
        near.session.begin();
        dialogs.forEach(dialog -> send(dialog, "<dialog " + dialogs.indexOf(dialog) + ">"));
        near.session.commit();
    }

    private List<String> orderOnTheWire() {
        await().until(() -> near.inTransmission().isEmpty());
        return far.heard.stream()
                .flatMap(packet -> Pattern.compile("<dialog (.)>")
                        .matcher(new String(packet, UTF_8))
                        .results())
                .map(found -> found.group(1))
                .toList();
    }
}
