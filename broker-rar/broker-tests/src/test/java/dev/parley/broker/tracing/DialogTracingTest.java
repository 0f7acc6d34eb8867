package dev.parley.broker.tracing;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Delivery;
import dev.parley.Dialog;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.engine.model.Content;
import dev.parley.runtime.Parley;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.activation.ListenerEndpoint;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.ConnectionSession;
import dev.parley.testing.broker.BrokerTest;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DialogTracingTest extends BrokerTest {
    private final Spans spans = new Spans();

    @BeforeEach
    void trace() {
        spans.record(broker);
        execute("ALTER SERVICE Server (ADD CONTRACT [DEFAULT])");
    }

    @Test
    void aRequestItsReplyAndTheEndAreOneTraceWithTheListenersOwnSpans() {
        listen(
                Map.of(),
                delivery -> delivery.messages().forEach(message -> {
                    if (message.kind() == MessageKind.APPLICATION) {
                        spans.in("charge", () -> send(message.dialog(), "secret answer"));
                    }
                }));
        listen(
                Map.of("queue", "ClientQueue"),
                delivery ->
                        delivery.messages().forEach(message -> message.dialog().end()));
        Dialog dialog = client();

        spans.in("order", () -> send(dialog, "secret question"));

        String request = "order > send Server > process Server";
        spans.awaitPaths(
                "order",
                "order > send Server",
                request,
                request + " > charge",
                request + " > charge > send Client",
                request + " > charge > send Client > process Client",
                request + " > charge > send Client > process Client > process Server");
        SpanData send = spans.only("send Server");
        assertThat(send.getKind()).isEqualTo(SpanKind.PRODUCER);
        assertThat(send.getAttributes().asMap().entrySet())
                .map(Object::toString)
                .containsExactlyInAnyOrder(
                        "messaging.system=parley",
                        "messaging.operation.name=send",
                        "messaging.operation.type=send",
                        "messaging.destination.name=Server",
                        "messaging.message.conversation_id=" + dialog.conversationId(),
                        "parley.message.type=Request");
        SpanData reply = spans.only("process Client");
        assertThat(reply.getKind()).isEqualTo(SpanKind.CONSUMER);
        assertThat(Spans.links(reply)).containsExactly(spans.only("send Client").getSpanId());
        assertThat(spans.all().toString()).doesNotContain("secret");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBatchLinksToEachMessageAndHasAParentOnlyIfTheyShareATrace(boolean shared) {
        Dialog dialog = client();
        if (shared) {
            spans.in("order", () -> send(dialog, "a", "b"));
        } else {
            send(dialog, "a", "b");
        }

        listen(Map.of(), delivery -> {});

        SpanData batch = spans.only("process Server");
        List<String> sends =
                spans.named("send Server", 2).stream().map(SpanData::getSpanId).toList();
        assertThat(Spans.links(batch)).isEqualTo(sends);
        assertThat(batch.getParentSpanId())
                .isEqualTo(
                        shared
                                ? sends.get(0)
                                : Span.getInvalid().getSpanContext().getSpanId());
        assertThat(batch.getAttributes().get(AttributeKey.longKey("messaging.batch.message_count")))
                .isEqualTo(2);
    }

    @Test
    void eachAttemptAndTheReplayStayInTheTraceAndShowOnlyTheClassOfTheFailure() {
        execute(
                "CREATE QUEUE Dead; CREATE SERVICE DLQ ON QUEUE Dead ([DEFAULT]); ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = DEAD_LETTER, MAX_ATTEMPTS = 1)");
        AtomicBoolean failing = new AtomicBoolean(true);
        listen(Map.of(), delivery -> {
            if (failing.getAndSet(false)) {
                throw new IllegalStateException("Cannot parse 'secret'");
            }
        });
        session.post("Server", OutgoingMessage.of("DEFAULT", "secret"));
        SpanData failed = spans.only("process Server");
        await().until(() -> !views().failures().groups().isEmpty());

        spans.in("operator", () -> broker.repairs().replay("DLQ").run(progress -> {}));

        spans.awaitPaths("send Server", "send Server > process Server", "operator", "send Server > process Server");
        assertThat(Spans.attribute(failed, "error.type")).isEqualTo("java.lang.IllegalStateException");
        assertThat(spans.named("process Server", 2))
                .map(span -> span.getStatus().getStatusCode())
                .containsExactly(StatusCode.ERROR, StatusCode.UNSET);
        assertThat(spans.all().toString()).doesNotContain("secret");
    }

    @Test
    void aDeliveryThatItsContainerRollsBackWithNoExceptionHasFailed() {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 1)");
        client("a");

        broker.activate(ActivationOptions.parse(Map.of("queue", "ServerQueue")), connection -> new ListenerEndpoint() {
            private final BrokerSession container = new ConnectionSession(() -> connection);

            @Override
            public boolean isTransacted() {
                return true;
            }

            @Override
            public void before() {
                container.begin();
            }

            @Override
            public void onDelivery(Delivery delivery) {}

            @Override
            public void after(boolean failed) {
                container.rollback();
            }
        });

        assertThat(Spans.attribute(spans.only("process Server"), "error.type")).isEqualTo("rollback");
    }

    @Test
    void aRefusedSendShowsItsErrorNumber() {
        BrokerException refusal = catchThrowableOfType(BrokerException.class, () -> client().send("Unlisted", "a"));

        assertThat(Spans.attribute(spans.only("send Server"), "error.type")).isEqualTo("" + refusal.errorNumber());
    }

    @Test
    void anErrorAndAReminderCarryTheCurrentContext() {
        Dialog client = client();
        Dialog server = server(client);
        UUID group = client.groupId();

        spans.in("refuse", () -> server.endWithError(1, "No"));
        assertThat(next("ClientQueue").kind()).isEqualTo(MessageKind.ERROR);
        spans.in("remind", () -> session.reminders(group).set("soon", Duration.ofSeconds(1)));
        advanceAndSweep(Duration.ofSeconds(2));
        assertThat(next("ClientQueue").reminder()).contains("soon");

        spans.awaitPaths(
                "send Server",
                "send Server > receive Server",
                "refuse",
                "refuse > receive Client",
                "remind",
                "remind > receive Client");
    }

    @Test
    void anAnswerWithNoCurrentSpanStaysInTheTraceOfWhatItAnswers() {
        client("a");

        session.begin();
        send(next("ServerQueue").dialog(), "b").end();
        session.commit();

        String trace = spans.only("send Server").getTraceId();
        assertThat(session.receive("ClientQueue").messages())
                .hasSize(2)
                .allSatisfy(message -> assertThat(message.headers().get("traceparent"))
                        .asString()
                        .contains(trace));
    }

    @Test
    void aReceiveIsUnderTheCurrentSpanAndAnEmptyOneIsNotRecorded() {
        client("a");

        spans.in("poll", () -> {
            receive("ServerQueue");
            receive("ServerQueue");
        });

        spans.awaitPaths("send Server", "poll", "poll > receive Server");
        assertThat(Spans.links(spans.only("receive Server")))
                .containsExactly(spans.only("send Server").getSpanId());
    }

    @Test
    void aCopiedContextGivesWayToTheCurrentSpanAndIsLinked() {
        String trace = spans.in("forward", () -> session.post("Server", withContext(Spans.HEADER)));

        SpanData send = spans.only("send Server");
        assertThat(next("ServerQueue").headers())
                .containsOnly(
                        entry("traceparent", "00-" + trace + "-" + send.getSpanId() + "-01"), entry("tracestate", ""));
        assertThat(Spans.links(send)).containsExactly(Spans.PARENT);
    }

    @Test
    void withNoCurrentSpanAGivenContextIsTheParent() {
        session.post("Server", withContext(Spans.HEADER));

        assertThat(spans.only("send Server").getParentSpanId()).isEqualTo(Spans.PARENT);
        assertThat(next("ServerQueue").headers()).containsEntry("tracestate", "shop=1");
    }

    @Test
    void whileTracingIsOffHeadersPassUnchangedAndAMalformedOneHarmsNoLaterDelivery() {
        restart();
        spans.in("order", () -> client().send(withContext("nonsense")));
        assertThat(next("ServerQueue").headers())
                .containsOnly(entry("traceparent", "nonsense"), entry("tracestate", "shop=1"));
        client().send(withContext("nonsense"));

        spans.record(broker);
        listen(Map.of(), delivery -> {});

        spans.awaitPaths("order", "process Server");
        assertThat(spans.only("process Server").getLinks()).isEmpty();
    }

    @Test
    void headersThatAreAlmostFullAreSentWithNoContext() {
        OutgoingMessage full =
                OutgoingMessage.of("Request", "a").withHeader("large", "x".repeat(Content.MAX_ENVELOPE_SIZE - 30));

        client().send(full);

        assertThat(next("ServerQueue").headers()).containsOnlyKeys("large");
    }

    @Test
    void aMessageAnEndDialogAndAnErrorKeepTheirContextOnTheWayToAnotherBroker(@TempDir Path other) throws Exception {
        try (Parley far = Parley.open(other)) {
            far.applyDefinitions(SERVICES);
            far.execute("DROP SERVICE Server; " + route("Server", openDoor(broker)));
            execute("DROP SERVICE Client; GRANT SEND ON SERVICE::Server TO public; "
                    + route("Client", openDoor(far.internalBroker())));
            spans.record(far.internalBroker());
            BrokerSession there = far.createSession();
            // Brokers drop the packets of a peer whose clock is far from their own.
            advance(Duration.between(now(), Instant.now()));

            for (String ending : List.of("end", "fail")) {
                send(talk(there).encryption(false).begin(), "a");
                Dialog server = next("ServerQueue").dialog();
                spans.in(ending, ending.equals("end") ? server::end : () -> server.endWithError(1, "No"));
                assertThat(there.receive("ClientQueue").waitUpTo(PATIENCE).first())
                        .isPresent();
            }

            spans.awaitPaths(
                    "send Server",
                    "send Server > receive Server",
                    "end",
                    "end > receive Client",
                    "send Server",
                    "send Server > receive Server",
                    "fail",
                    "fail > receive Client");
        }
    }

    private static OutgoingMessage withContext(String parent) {
        return OutgoingMessage.of("Request", "a")
                .withHeader("traceparent", parent)
                .withHeader("tracestate", "shop=1");
    }

    private static String route(String service, int port) {
        return "CREATE ROUTE Away WITH SERVICE_NAME = '%s', ADDRESS = 'TCP://127.0.0.1:%d'".formatted(service, port);
    }

    private static int openDoor(Broker on) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        on.definitions().execute("""
                CREATE ENDPOINT Door STATE = STARTED AS TCP (LISTENER_PORT = %d, LISTENER_IP = (127.0.0.1))
                    FOR SERVICE_BROKER (ENCRYPTION = DISABLED);
                GRANT CONNECT ON ENDPOINT::Door TO public""".formatted(port));
        return port;
    }
}
