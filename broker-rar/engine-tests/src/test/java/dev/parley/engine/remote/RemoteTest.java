package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.DialogBuilder;
import dev.parley.DialogState;
import dev.parley.testing.broker.Certificates;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Service Client on one broker and Server on another, with routes both ways. The clock runs, and can be put forward. */
@Timeout(120)
abstract class RemoteTest {
    static final Duration PATIENCE = Duration.ofSeconds(40);
    static final String TERMS = """
            CREATE MESSAGE TYPE Text;
            CREATE MESSAGE TYPE Xml VALIDATION = WELL_FORMED_XML;
            CREATE CONTRACT Talk (Text SENT BY ANY, Xml SENT BY ANY);
            CREATE QUEUE Inbox;
            """;
    static final String SERVER =
            TERMS + "CREATE SERVICE Server ON QUEUE Inbox (Talk); GRANT SEND ON SERVICE::Server TO public";

    /** How to load the certificate of {@link #secure}. Key pairs are too slow to make for each test. */
    private static String certificate;

    @TempDir
    Path directory;

    LoopbackBroker near;
    LoopbackBroker far;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<LoopbackBroker> sites = new ArrayList<>();
    private final AtomicLong ahead = new AtomicLong();

    @BeforeAll
    static void pollOften() {
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        Awaitility.setDefaultPollInterval(Duration.ofMillis(5));
        Awaitility.setDefaultTimeout(PATIENCE);
        Awaitility.pollInSameThread();
    }

    @BeforeEach
    void start() {
        near = site("near").run(TERMS + "CREATE SERVICE Client ON QUEUE Inbox");
        far = site("far").run(SERVER);
        near.route("Server", far);
        far.route("Client", near);
    }

    @AfterEach
    void stop() throws InterruptedException {
        sites.forEach(LoopbackBroker::close);
        threads.shutdown();
        assertThat(threads.awaitTermination(30, TimeUnit.SECONDS))
                .as("every thread ends")
                .isTrue();
    }

    LoopbackBroker site(String name) {
        boolean postgres = !System.getProperty("test.store", "SQLITE").equals("SQLITE");
        LoopbackBroker site = new LoopbackBroker(
                name, directory, postgres, () -> Instant.now().plusMillis(ahead.get()), threads);
        sites.add(site);
        return site.listenInClearText();
    }

    /** Makes a forwarder the only way between the two. */
    LoopbackBroker forwarder() {
        LoopbackBroker middle = site("middle")
                .route("Server", far)
                .route("Client", near)
                .run("ALTER ENDPOINT Door FOR SERVICE_BROKER (MESSAGE_FORWARDING = ENABLED)");
        near.run("ALTER ROUTE ToServer WITH ADDRESS = '%s'", middle.address());
        far.run("ALTER ROUTE ToClient WITH ADDRESS = '%s'", middle.address());
        return middle;
    }

    /** Gives the dialogs that begin from now on anonymous dialog security. */
    void secure() {
        far.run("CREATE MASTER KEY");
        far.run(
                "CREATE CERTIFICATE Own %s; BACKUP CERTIFICATE Own TO FILE = '%s'",
                certificate != null ? certificate : "WITH SUBJECT = 'far'", directory.resolve("far.cer"));
        certificate = Certificates.loading(far.broker.engine(), "Own");
        near.run("""
                CREATE MASTER KEY; CREATE USER Partner WITHOUT LOGIN;
                CREATE CERTIFICATE Far AUTHORIZATION Partner FROM FILE = '%s';
                CREATE REMOTE SERVICE BINDING ToServer TO SERVICE 'Server' WITH USER = Partner, ANONYMOUS = ON""", directory.resolve("far.cer"));
    }

    void advance(Duration time) {
        ahead.addAndGet(time.toMillis());
    }

    DialogBuilder talk() {
        return near.session.dialog().from("Client").to("Server").on("Talk").encryption(false);
    }

    Dialog client(String... texts) {
        return send(talk().begin(), texts);
    }

    static Dialog send(Dialog dialog, String... texts) {
        Stream.of(texts).forEach(text -> dialog.send("Text", text));
        return dialog;
    }

    /** Sends a first message, and returns the target's side once that is acknowledged. */
    Dialog server(Dialog client) {
        send(client, "hello");
        Dialog server = far.next().dialog();
        await().until(() -> near.inTransmission().isEmpty());
        return server;
    }

    static void awaitStatus(Dialog dialog, String... parts) {
        await().untilAsserted(
                        () -> assertThat(dialog.transmissionStatus().orElse("")).contains(parts));
    }

    /** Nothing waits, and once tombstones have aged out no broker has an endpoint or a group. */
    void assertNothingIsLeft() {
        await().untilAsserted(() -> {
            assertThat(near.endpoints()).isEmpty();
            assertThat(far.endpoints()).allMatch(endpoint -> endpoint.state() == DialogState.CLOSED);
        });
        await().untilAsserted(() -> {
            advance(Duration.ofMinutes(10));
            for (LoopbackBroker site : sites) {
                assertThat(site.inTransmission()).isEmpty();
                assertThat(site.broker.engine().store().views().groups(null, 10))
                        .as(site.name)
                        .isEmpty();
            }
        });
    }
}
