package dev.parley.jms;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import dev.parley.admin.MessageContent;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.model.Content;
import dev.parley.engine.node.Limits;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.ConnectionSupplier;
import dev.parley.jms.provider.AbstractXAConnectionFactory;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.broker.TestStore;
import dev.parley.testing.broker.TextSamples;
import dev.parley.testing.broker.TextSamples.Sample;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text between Java, JMS, T-SQL and the views, on one broker and from another. */
@Tag("every-store")
class CharsetTest extends JmsTest {
    private static final Queue SERVER = new ParleyQueue("Server");
    private static final String TERMS = """
            CREATE MESSAGE TYPE Text;
            CREATE MESSAGE TYPE Xml VALIDATION = WELL_FORMED_XML;
            CREATE CONTRACT Talk (Text SENT BY ANY, Xml SENT BY ANY);
            CREATE QUEUE Inbox;
            """;

    @TempDir
    Path directory;

    private Broker sender;
    private Dialog dialog;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void textFromEveryDoorIsReadAtEveryDoor(boolean acrossLink) throws Exception {
        connect(acrossLink);
        List<String> sent = new ArrayList<>(TextSamples.WORDS);
        TextSamples.WORDS.forEach(word -> dialog.send("Text", word));
        sent.addAll(TextSamples.WORDS);
        sendFromJms(TextSamples.WORDS);
        sent.addAll(TextSamples.inTsql().stream().map(Sample::text).toList());
        sendFromTsql(
                "Text", TextSamples.inTsql().stream().map(Sample::expression).toArray(String[]::new));

        assertThat(arrived(sent.size())).extracting(MessageContent::text).isEqualTo(sent);
        for (String type : List.of("NVARCHAR(MAX)", "VARCHAR(MAX)")) {
            String column = "CAST(message_body AS " + type + ")";
            assertThat(run("SELECT " + column + " FROM Inbox")).isEqualTo(sent);
            assertThat(run("BEGIN TRAN; WAITFOR (RECEIVE " + column + " FROM Inbox); ROLLBACK"))
                    .isEqualTo(sent);
        }
        BrokerSession session = nativeSession();
        session.begin();
        assertThat(session.receive("Inbox")
                        .waitUpTo(Duration.ofMillis(PATIENCE))
                        .messages())
                .extracting(ReceivedMessage::text)
                .isEqualTo(sent);
        session.rollback();
        advance(Duration.ofMinutes(1));
        assertThat(Stream.generate(() -> text(next(SERVER))).limit(sent.size())).isEqualTo(sent);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void xmlIsValidatedAndReadInItsRecordedCharsetOrElseItsOwn(boolean acrossLink) throws Exception {
        connect(acrossLink);
        String declared = "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><é/>";
        String misdeclared = "<?xml version=\"1.0\" encoding=\"UTF-8\"?><é/>";
        dialog.send("Xml", declared.getBytes(ISO_8859_1));
        dialog.send("Xml", declared);
        sendFromTsql("Xml", "'<é/>'", "'" + misdeclared + "'", "N'" + misdeclared + "'", "CAST(N'<é/>' AS XML)");
        List<String> sent = List.of(declared, declared, "<é/>", misdeclared, misdeclared, "<é/>");

        assertThat(arrived(sent.size())).extracting(MessageContent::text).isEqualTo(sent);
        assertThat(run("SELECT CAST(message_body AS XML) FROM Inbox")).containsOnly("<é/>");
        assertThat(Stream.generate(() -> text(next(SERVER))).limit(sent.size())).isEqualTo(sent);
    }

    @Test
    void bytesAreGuessedAtOnlyIfTheFirstReleaseSentThem() throws Exception {
        connect(true);
        byte[] body = "café".getBytes(UTF_16LE);
        sender.engine().transactions().runAlone(statements -> {
            statements.send(List.of(dialog.handle()), "Text", new Content(body, new byte[0]));
            return true;
        });
        dialog.send("Text", body);

        assertThat(arrived(2).get(0).text()).isEqualTo("café");
        assertThat(next(SERVER)).isInstanceOf(BytesMessage.class);
        ReceivedMessage bytes = nativeSession()
                .receive("Inbox")
                .waitUpTo(Duration.ofMillis(PATIENCE))
                .first()
                .orElseThrow();
        assertThatThrownBy(bytes::text).isInstanceOf(BrokerException.class).hasMessageContaining("not legal UTF-8");
        assertThat(bytes.text(UTF_16LE)).isEqualTo("café");
        assertThatThrownBy(() -> bytes.text(UTF_8)).isInstanceOf(BrokerException.class);
    }

    @Test
    void anErrorReadsAsItsSenderWroteIt() throws Exception {
        connect(true);
        dialog.send("Text", "first");
        assertThat(text(next(SERVER))).isEqualTo("first");
        TextSamples.run(
                sender.engine(),
                "END CONVERSATION '%s' WITH ERROR = 7 DESCRIPTION = N'Łódź 你好'".formatted(dialog.handle()));

        assertThat(arrived(1).get(0).text()).startsWith("<?xml").contains(">Łódź 你好<");
        assertThat(run("SELECT CAST(message_body AS XML) FROM Inbox").get(0)).contains(">Łódź 你好<");
    }

    @Test
    void aDeadLetterKeepsItsCharset() throws Exception {
        connect(false);
        failOnce("DEAD_LETTER");

        assertThat(text(next(DEAD_LETTERS))).isEqualTo("你好");
    }

    @Test
    void aSkippedMessageKeepsItsCharset() throws Exception {
        connect(false);
        failOnce("END_DIALOG");

        assertThat(broker.engine().views().skippedMessages().stream())
                .extracting(MessageContent::text)
                .containsExactly("你好");
        assertThat(run("SELECT CAST(message_body AS VARCHAR(9)) FROM parley.skipped_messages"))
                .containsExactly("你好");
    }

    private void failOnce(String action) {
        context.createConsumer(DEAD_LETTERS).close();
        run("ALTER QUEUE Inbox WITH POISON_MESSAGE_HANDLING (ACTION = %s, MAX_ATTEMPTS = 1)".formatted(action));
        sendFromTsql("Text", "N'你好'");
        run("BEGIN TRAN; RECEIVE message_body FROM Inbox; ROLLBACK");
        await().until(() -> run("RECEIVE message_body FROM Inbox; SELECT COUNT(*) FROM Inbox")
                .equals(List.of("0")));
    }

    /** Begins a dialog to Server, from this broker or from another. */
    private void connect(boolean acrossLink) throws IOException {
        run(TERMS + "CREATE SERVICE Server ON QUEUE Inbox (Talk); GRANT SEND ON SERVICE::Server TO public");
        sender = broker;
        if (acrossLink) {
            Executor threads = task -> new Thread(task).start();
            sender = keep(keep(new TestStore(directory)).open(Limits.DEFAULT, InstantSource.system(), threads));
            listen(sender);
            sender.definitions()
                    .execute(TERMS
                            + "CREATE ROUTE Onward WITH SERVICE_NAME = 'Server', ADDRESS = 'TCP://127.0.0.1:%d'"
                                    .formatted(listen(broker)));
        }
        sender.definitions().execute("CREATE QUEUE Replies; CREATE SERVICE Client ON QUEUE Replies");
        dialog = keep(sender.session(null))
                .dialog()
                .from("Client")
                .to("Server")
                .on("Talk")
                .encryption(false)
                .begin();
    }

    private static int listen(Broker on) throws IOException {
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

    private void sendFromJms(List<String> texts) {
        AbstractXAConnectionFactory connections = new AbstractXAConnectionFactory() {
            @Override
            protected ConnectionConfig config() {
                return new ConnectionConfig(
                        new JmsBroker(sender, ParleyQueue::new, ParleyTopic::new),
                        () -> ConnectionSupplier.to(sender.connect()),
                        JmsOptions.resolve(Map.of()),
                        false);
            }
        };
        try (JMSContext producer = connections.createContext()) {
            Queue onDialog = new ParleyQueue("dialog:" + dialog.handle());
            texts.forEach(text -> producer.createProducer().setJMSType("Text").send(onDialog, text));
        }
    }

    private void sendFromTsql(String type, String... bodies) {
        TextSamples.run(
                sender.engine(),
                Stream.of(bodies)
                        .map(body -> "SEND ON CONVERSATION '%s' MESSAGE TYPE %s (%s);"
                                .formatted(dialog.handle(), type, body))
                        .collect(joining("\n", "BEGIN TRAN;\n", "\nCOMMIT")));
    }

    private List<MessageInfo> arrived(int count) {
        return await().atMost(Duration.ofMillis(3 * PATIENCE))
                .until(() -> broker.engine().views().queue("Inbox").stream().toList(), all -> all.size() == count);
    }

    private List<String> run(String script) {
        return TextSamples.run(broker.engine(), script);
    }
}
