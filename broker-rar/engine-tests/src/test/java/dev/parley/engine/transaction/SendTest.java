package dev.parley.engine.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.DialogError;
import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.Validation;
import dev.parley.engine.node.Limits;
import dev.parley.testing.broker.BrokerTest;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SendTest extends BrokerTest {

    @Test
    void onceAndInOrderInEachDirectionAndOverARestart() {
        Dialog client = client("a", "b");
        restart();
        send(session.resume(client.handle()), "c");

        List<ReceivedMessage> requests = session.receive("ServerQueue").messages();
        send(requests.get(0).dialog(), "x", "y");

        assertThat(describe(requests)).containsExactly("a", "b", "c");
        assertThat(requests).extracting(ReceivedMessage::sequenceNumber).containsExactly(0L, 1L, 2L);
        assertThat(session.receive("ClientQueue").messages())
                .extracting(ReceivedMessage::sequenceNumber)
                .containsExactly(0L, 1L);
        restart();
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void aMessageCarriesItsTypeTimeBodyAndTypedHeaders() {
        Map<String, Object> headers = Map.of(
                "z", true, "b", (byte) -1, "s", (short) 2, "i", 3, "j", 4L, "f", 0.5f, "d", Double.NaN, "é\0", "😀");
        OutgoingMessage outgoing = OutgoingMessage.of("Request", new byte[] {0, -1, 0, -2, -40});
        for (Map.Entry<String, Object> header : headers.entrySet()) {
            outgoing = outgoing.withHeader(header.getKey(), header.getValue());
        }
        client().send(outgoing);

        ReceivedMessage message = next("ServerQueue");
        message.body()[0] = 9;

        assertThat(message.body()).containsExactly(0, -1, 0, -2, -40);
        assertThat(message.headers()).isEqualTo(headers);
        assertThat(List.of(
                        message.kind(), message.type(), message.validation(), message.enqueuedAt(), message.attempt()))
                .containsExactly(MessageKind.APPLICATION, "Request", Validation.NONE, now(), 1);
        assertThat(message.lastFailure()).isEmpty();
        assertThat(message.error()).isEmpty();
    }

    @Test
    void textStaysTextWhateverItsDeclarationSaysAndBytesAreDetected() {
        String xml = "<?xml version=\"1.0\" encoding=\"UTF-16\"?><a>é</a>";
        Dialog client = client();
        client.send("Xml", xml);
        client.send("Xml", "<b>é</b>".getBytes(StandardCharsets.UTF_16LE));
        client.send("Xml");

        assertThat(receive("ServerQueue")).containsExactly(xml, "<b>é</b>", "");
    }

    @Test
    void theContractDecidesWhoSendsWhat() {
        Dialog client = client();
        Dialog server = server(client);

        assertRefused(8431, () -> client.send("Unlisted")).hasMessageContaining("'Request'");
        assertRefused(8431, () -> client.send("DEFAULT"));
        assertRefused(8432, () -> client.send("Reply"));
        assertRefused(8434, () -> server.send("Request"));
        assertRefused(8431, () -> client.send("http://schemas.microsoft.com/SQL/ServiceBroker/EndDialog"));
    }

    @Test
    void aRefusedSendLeavesTheTransactionUsable() {
        restart(new Limits(PATIENCE, 10));
        session.begin();
        Dialog client = client("0123456789");

        assertRefused(8459, () -> send(client, "0123456789a")).hasMessageContaining("parley.maxBodySize");
        assertRefused(8459, () -> client.send(OutgoingMessage.of("Request").withHeader("h", "x".repeat(70_000))));
        assertRefused(8433, () -> client.send("Request", (byte[]) null));
        assertRefused(8402, () -> send(client, "half \uD83D"));
        assertRefused(8402, () -> OutgoingMessage.of("Request").withHeader("when", now()));
        send(client, "next");
        session.commit();

        assertThat(receive("ServerQueue")).containsExactly("0123456789", "next");
    }

    @ParameterizedTest
    @CsvSource({"Xml, <open>, -9615", "Amount, <amount>many</amount>, -9616", "Ping, body, -8430"})
    void anInvalidFirstMessageFailsTheSenderAndLeavesNothingAtTheTarget(String type, String body, int code) {
        Dialog client = client();

        client.send(type, body);

        DialogError error = next("ClientQueue").error().orElseThrow();
        assertThat(error.code()).isEqualTo(code);
        assertThat(error.description())
                .contains(type, client.conversationId().toString(), "initiator", "sequence number 0");
        assertThat(receive("ServerQueue")).isEmpty();
    }

    @Test
    void anInvalidReplyFailsBothSidesButNotTheStatementsAfterIt() {
        Dialog client = client();
        Dialog server = server(client);
        session.begin();
        server.send("Amount", "<amount>1</amount>");
        server.send("Xml", "<open>");
        send(server, "too late");
        session.commit();

        assertThat(List.of(client.state(), server.state())).containsOnly(DialogState.ERROR);
        assertThat(receive("ClientQueue")).containsExactly("ERROR -9616", "<amount>1</amount>");
        assertThat(receive("ServerQueue")).containsExactly("ERROR -9615");
        assertThat(server.transmissionStatus().orElseThrow()).contains("will not be delivered");
    }

    @Test
    void aRefusalThatNobodyWillReceiveIsLogged() {
        session.begin();
        Dialog client = client();
        client.send("Xml", "<open>");
        client.end();
        session.commit();

        assertGone(client);
        assertThat(receive("ClientQueue")).isEmpty();
        assertThat(logged()).anyMatch(line -> line.contains(client.handle() + " fails with error -9615"));
    }

    @Test
    void oneReceiveStopsAtItsByteBudget() {
        Dialog client = client();
        byte[] body = new byte[7 << 20];
        IntStream.range(0, 3).forEach(i -> client.send("Request", body));

        assertThat(session.receive("ServerQueue").messages()).hasSize(2);
        assertThat(Arrays.equals(next("ServerQueue").body(), body)).isTrue();
    }
}
