package dev.parley.engine.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.engine.model.Content;
import dev.parley.testing.CappedHeap;
import dev.parley.testing.broker.BrokerTest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@CappedHeap
class MessageLimitsTest extends BrokerTest {

    private static final int LARGEST_BODY = 64 << 20;

    @Test
    void aBodyGoesAtTheLimitAndIsRefusedPastIt() {
        Dialog client = client();
        assertRefused(8459, () -> client.send(ofSize(LARGEST_BODY + 1)))
                .hasMessageContaining("the limit is 67108864. Send it in parts, or raise parley.maxBodySize");

        client.send(ofSize(LARGEST_BODY));

        assertThat(next("ServerQueue").body().length).isEqualTo(LARGEST_BODY);
    }

    @Test
    void headersGoAtTheLimitAndAreRefusedPastIt() {
        String most = "x".repeat(Content.MAX_ENVELOPE_SIZE - 12);
        Dialog client = client();
        assertRefused(8459, () -> client.send(OutgoingMessage.of("Request").withHeader("h", most + "x")))
                .hasMessageContaining("take 65537 bytes, and the limit is 65536");

        client.send(OutgoingMessage.of("Request").withHeader("h", most));

        assertThat(next("ServerQueue").headers()).containsEntry("h", most);
    }

    @Test
    void xmlPassesAtItsDepthAndFailsPastIt() {
        client().send("Xml", nested(128));
        assertThat(next("ServerQueue").text()).isEqualTo(nested(128));

        assertThat(List.of(failureOf("Xml", nested(129)), failureOf("Xml", nested(1_000_000))))
                .allSatisfy(failure -> assertThat(failure).contains("more than 128 deep"));
    }

    @Test
    void entitiesAreNeverExpanded() {
        String entities = IntStream.rangeClosed(1, 12)
                .mapToObj(n -> "<!ENTITY e%d \"%s\">".formatted(n, ("&e" + (n - 1) + ";").repeat(10)))
                .collect(Collectors.joining());

        assertDoctypeIsRefused("<!DOCTYPE amount [<!ENTITY e0 \"1\">" + entities + "]><amount>&e12;</amount>");
    }

    @Test
    void nothingOutsideIsRead() throws IOException {
        AtomicInteger requests = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.sendResponseHeaders(404, -1);
            exchange.close();
        });
        server.start();
        try {
            // Whoever read this file would find what the documents below lack.
            Path schema = Files.writeString(
                    directory.resolve("outside.xsd"), schema("targetNamespace=\"urn:o\"", "<element name=\"o\"/>"));
            for (String place : List.of(
                    schema.toUri().toString(),
                    "http://127.0.0.1:" + server.getAddress().getPort() + "/")) {
                assertNotRead(place);
            }
            assertThat(requests).hasValue(0);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aHugeScriptIsRefusedWithoutBeingRead() throws IOException {
        Path script = directory.resolve("huge.sql");
        try (RandomAccessFile file = new RandomAccessFile(script.toFile(), "rw")) {
            file.setLength(1 << 30);
        }
        assertRefused(40102, () -> broker.definitions().apply(script)).hasMessageContaining("limit of 8 MiB");
    }

    private void assertNotRead(String place) {
        assertDoctypeIsRefused("<!DOCTYPE amount SYSTEM \"%s\"><amount>1</amount>".formatted(place));
        assertDoctypeIsRefused("<!DOCTYPE amount [<!ENTITY e SYSTEM \"%s\">]><amount>&e;</amount>".formatted(place));
        assertDoctypeIsRefused(
                "<!DOCTYPE amount [<!ENTITY %% e SYSTEM \"%s\">%%e;]><amount>1</amount>".formatted(place));
        assertThat(failureOf(
                        "Amount",
                        "<o xmlns='urn:o' xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:schemaLocation='urn:o %s'/>"
                                .formatted(place)))
                .contains("cvc-elt.1");
        String importing = schema(
                "xmlns:o=\"urn:o\"",
                "<import namespace=\"urn:o\" schemaLocation=\"%s\"/><group name=\"g\"><all><element ref=\"o:o\"/></all></group>"
                        .formatted(place));
        assertRefused(2378, () -> execute("CREATE XML SCHEMA COLLECTION Importing AS '" + importing + "'"))
                .hasMessageContaining("o:o");
        String including = "<include xmlns=\"http://www.w3.org/2001/XInclude\" href=\"%s\"/>".formatted(place);
        client().send("Xml", including);
        assertThat(next("ServerQueue").text()).isEqualTo(including);
    }

    /** In a body of each validation, a script's value and a schema collection. */
    private void assertDoctypeIsRefused(String xml) {
        String refusal = "A DOCTYPE is not allowed";
        assertThat(failureOf("Xml", xml)).contains(refusal);
        assertThat(failureOf("Amount", xml)).contains(refusal);
        assertThatThrownBy(() -> execute("IF CAST('" + xml + "' AS XML) IS NULL CREATE QUEUE Never"))
                .hasMessageContaining(refusal);
        assertThatThrownBy(() -> execute("CREATE XML SCHEMA COLLECTION Never AS '" + xml + "'"))
                .hasMessageContaining(refusal);
    }

    private String failureOf(String type, String body) {
        client().send(type, body);
        return next("ClientQueue").error().orElseThrow().description();
    }

    private static String schema(String attributes, String content) {
        return "<schema xmlns=\"http://www.w3.org/2001/XMLSchema\" " + attributes + ">" + content + "</schema>";
    }

    private static String nested(int depth) {
        return "<a>".repeat(depth) + "</a>".repeat(depth);
    }

    private static OutgoingMessage ofSize(int bytes) {
        return OutgoingMessage.of("Request", new byte[bytes]);
    }
}
