package dev.parley.admin.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.XABrokerSession;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.ParkedGroup;
import dev.parley.admin.metrics.Metrics;
import dev.parley.engine.Engine;
import dev.parley.engine.model.Removal;
import dev.parley.engine.provider.BrokerCopy;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.Store;
import dev.parley.postgres.script.Schema;
import dev.parley.runtime.Parley;
import dev.parley.sqlite.Backups;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.store.StoreSamples;
import dev.parley.testing.store.TallyAudit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class BackupTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String SERVICES = """
            CREATE QUEUE Inbox WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 2, ACTION = PARK);
            CREATE QUEUE Replies;
            CREATE SERVICE Client ON QUEUE Replies;
            CREATE SERVICE Server ON QUEUE Inbox ([DEFAULT]);
            """;

    @TempDir
    Path directory;

    @Test
    void aBackupUnderLoadIsOneSnapshot() throws Exception {
        AtomicBoolean stop = new AtomicBoolean();
        AtomicInteger committed = new AtomicInteger();
        int before;
        try (Parley parley = open("live")) {
            parley.execute(SERVICES);
            CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
                BrokerSession session = parley.createSession();
                while (!stop.get()) {
                    session.begin();
                    send(session, "Server", "one", "two");
                    session.commit();
                    committed.incrementAndGet();
                }
            });
            await().until(() -> committed.get() > 20);
            before = committed.get();
            engine(parley).store().backUp(directory.resolve("night? #1.backup"));
            stop.set(true);
            load.get();
        }
        Backups.restore(directory.resolve("night? #1.backup"), directory.resolve("again"));

        assertThat(Files.getPosixFilePermissions(directory.resolve("night? #1.backup")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        try (Parley parley = open("again")) {
            long dialogs =
                    parley.views().endpoints().ofService("Client").stream().count();
            assertThat(dialogs).isGreaterThanOrEqualTo(before);
            assertThat(parley.views().queue("Inbox").stream().count()).isEqualTo(2 * dialogs);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ENABLE_BROKER, CONVERSING, true",
        "ERROR_BROKER_CONVERSATIONS, ERROR, true",
        "NEW_BROKER, CLOSED, false"
    })
    void aRestoredCopyKeepsItsPortClosedUntilTheOperatorChooses(String choice, DialogState state, boolean sameInstance)
            throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        UUID handle;
        try (Parley parley = open("live")) {
            parley.execute(SERVICES + """
                    CREATE ENDPOINT Door STATE = STARTED AS TCP (LISTENER_PORT = %1$d, LISTENER_IP = (127.0.0.1)) FOR SERVICE_BROKER (ENCRYPTION = DISABLED);
                    CREATE ROUTE Away WITH SERVICE_NAME = 'Far', ADDRESS = 'TCP://127.0.0.1:%1$d'""".formatted(port));
            handle = send(parley.createSession(), "Far", "a").handle();
            engine(parley).store().backUp(directory.resolve("backup"));
        }
        UUID broker = Backups.restore(directory.resolve("backup"), directory.resolve("again"));
        open("again").close();

        try (Parley parley = open("again")) {
            Dialog dialog = parley.createSession().resume(handle);
            await().until(() -> dialog.transmissionStatus().orElse("").contains("restored copy"));
            assertThat(isFree(port)).isTrue();
            assertThat(parley.views().connections()).isEmpty();

            parley.execute("ALTER DATABASE CURRENT SET " + choice);
            await().until(() -> !isFree(port));
            assertThat(dialog.state()).isEqualTo(state);
            assertThat(engine(parley)
                            .catalogs()
                            .instance(engine(parley).catalogs().current())
                            .equals(broker))
                    .isEqualTo(sameInstance);
        }
        try (Parley parley = open("again")) {
            assertThat(isEnabled(parley)).isTrue();
        }
    }

    @Test
    void nothingIsReplacedAndNothingUnsoundIsRestored() throws IOException {
        Path backup = directory.resolve("backup");
        try (Parley parley = open("live")) {
            parley.execute(SERVICES);
            send(parley.createSession(), "Server", "a".repeat(100_000));
            Store store = engine(parley).store();
            store.backUp(backup);
            assertThatThrownBy(() -> store.backUp(backup)).hasMessageContaining("never replaces");
            assertThatThrownBy(() -> store.backUp(directory.resolve("no/such")))
                    .hasMessageContaining("directory exists");
            assertThatThrownBy(() -> Backups.restore(directory.resolve("live/parley.db"), directory.resolve("new")))
                    .hasMessageContaining("is running");
        }
        assertThatThrownBy(() -> Backups.restore(backup, directory.resolve("live")))
                .hasMessageContaining("already holds a store");

        byte[] whole = Files.readAllBytes(backup);
        byte[] holed = whole.clone();
        Arrays.fill(holed, whole.length / 4, 3 * whole.length / 4, (byte) 0);
        for (byte[] content : List.of(
                new byte[0], "text".repeat(500).getBytes(UTF_8), Arrays.copyOf(whole, whole.length / 2), holed)) {
            Path bad = Files.write(directory.resolve("bad"), content);
            assertThatThrownBy(() -> Backups.restore(bad, directory.resolve("new")))
                    .hasMessageContaining("no sound backup");
        }
        assertThat(directory.resolve("new").toFile().list()).containsExactly("parley.lock");
    }

    @Test
    void aDumpIsARestoredCopyAndRepackedTablesAreNot() {
        PostgresServer server = PostgresServer.common();
        String original = PostgresServer.newSchemaName() + "-live";
        String restored = PostgresServer.newSchemaName() + "-restored";
        try (Parley parley = openPostgres(original)) {
            parley.execute(SERVICES);
        }
        server.execute("VACUUM (FULL, FREEZE) \"" + original + "\".home");
        server.execute("UPDATE \"" + original + "\".home SET one = true");
        server.execute(new Schema(restored).ddl());
        for (String table : List.of("broker", "home")) {
            server.execute("DELETE FROM \"%2$s\".%3$s; INSERT INTO \"%2$s\".%3$s SELECT * FROM \"%1$s\".%3$s"
                    .formatted(original, restored, table));
        }

        try (Parley same = openPostgres(original);
                Parley copy = openPostgres(restored)) {
            assertThat(isEnabled(same)).isTrue();
            assertThat(isEnabled(copy)).isFalse();
            assertThatThrownBy(() -> engine(same).store().backUp(directory.resolve("backup")))
                    .hasMessageContaining("pg_dump");
            copy.execute("ALTER DATABASE CURRENT SET ENABLE_BROKER");
        }
        try (Parley copy = openPostgres(restored)) {
            assertThat(isEnabled(copy)).isTrue();
        }
    }

    @Test
    void aBrokerMovesToPostgresWithAllThatItHolds() {
        byte[] large = new byte[600_000];
        new Random(7).nextBytes(large);
        String schema = PostgresServer.newSchemaName();
        List<Object> before;
        UUID early;
        try (Parley parley = open("live")) {
            parley.execute(SERVICES + "CREATE ROUTE Away WITH SERVICE_NAME = 'Far', ADDRESS = 'TCP://127.0.0.1:1'");
            BrokerSession session = parley.createSession();
            send(session, "Server", "poison");
            fail(session);
            fail(session);
            await().until(() -> parley.views().parkedGroups().stream().count() == 1);
            Dialog begunFirst = send(session, "Server");
            early = begunFirst.handle();
            send(session, "Server", "arrives first")
                    .send(OutgoingMessage.of("DEFAULT", large).withHeader("n", 1));
            begunFirst.send("DEFAULT", "arrives second");
            begunFirst.setTimer(Duration.ofDays(1));
            send(session, "Missing", "waits");
            Dialog remote = send(session, "Far", "waits for an endpoint");
            await().until(() -> remote.transmissionStatus().isPresent());
            fail(session);
            session.begin();
            IntStream.range(0, 1100).forEach(n -> send(session, "Missing", "filler"));
            session.commit();
            before = contents(parley);
        }

        BrokerCopy.move(directory.resolve("live"), postgres(schema), line -> {});

        assertThatThrownBy(() -> open("live"))
                .hasMessageContaining("has been moved to")
                .hasMessageContaining(schema);
        try (Parley parley = openPostgres(schema)) {
            assertThat(contents(parley)).isEqualTo(before);
            TallyAudit.assertExact(parley.internalBroker().engine().store().views());
            BrokerSession session = parley.createSession();
            session.resume(early).send("DEFAULT", "after");
            send(session, "Server", "last");
            List<ReceivedMessage> first =
                    session.receive("Inbox").waitUpTo(PATIENCE).messages();
            // Its last attempt is made alone.
            assertThat(first).extracting(ReceivedMessage::attempt).containsExactly(2);
            assertThat(session.receive("Inbox")
                            .onDialog(first.get(0).dialog().handle())
                            .first()
                            .orElseThrow()
                            .body())
                    .isEqualTo(large);
            assertThat(session.receive("Inbox").waitUpTo(PATIENCE).messages())
                    .extracting(ReceivedMessage::text)
                    .containsExactly("arrives second", "after");
            assertThat(session.receive("Inbox").waitUpTo(PATIENCE).messages())
                    .extracting(ReceivedMessage::text)
                    .containsExactly("last");
        }
    }

    @Test
    void aMoveKeepsTheCountsOfWhatWasDestroyed() {
        String schema = PostgresServer.newSchemaName();
        try (Parley parley = open("live")) {
            parley.execute(SERVICES);
            BrokerSession session = parley.createSession();
            send(session, "Server", "read", "unread");
            session.receive("Inbox").first().orElseThrow().dialog().end();
        }

        BrokerCopy.move(directory.resolve("live"), postgres(schema), line -> {});

        try (Parley parley = openPostgres(schema)) {
            assertThat(parley.internalBroker()
                            .engine()
                            .store()
                            .views()
                            .statistics()
                            .removals())
                    .containsExactly(Map.entry(Removal.ENDED, 1L));
        }
    }

    @Test
    void aMoveThatIsRefusedChangesNeitherStore() throws Exception {
        Path live = directory.resolve("live");
        String taken = PostgresServer.newSchemaName();
        StoreLocation.Url free = postgres(PostgresServer.newSchemaName());
        assertThatThrownBy(() -> BrokerCopy.move(live, free, line -> {})).hasMessageContaining("holds no store");
        try (Parley other = openPostgres(taken)) {
            other.execute("CREATE QUEUE Theirs");
        }
        try (Parley parley = open("live")) {
            parley.execute(SERVICES);
            assertThatThrownBy(() -> BrokerCopy.move(live, free, line -> {})).hasMessageContaining("in use");
        }
        assertThatThrownBy(() -> BrokerCopy.move(live, postgres(taken), line -> {}))
                .hasMessageContaining("already holds a broker");
        assertThatThrownBy(() -> BrokerCopy.move(live, free, line -> {
                    throw new IllegalStateException("interrupted");
                }))
                .hasMessage("interrupted");

        try (Parley parley = open("live");
                Parley empty = openPostgres(free.schema())) {
            assertThat(empty.views().catalog().services())
                    .noneMatch(service -> service.name().equals("Server"));
            XABrokerSession session = parley.createXASession();
            BranchId branch = StoreSamples.branch(1);
            session.xaResource().start(branch, XAResource.TMNOFLAGS);
            send(session, "Server", "prepared");
            session.xaResource().end(branch, XAResource.TMSUCCESS);
            session.xaResource().prepare(branch);
        }
        assertThatThrownBy(() -> BrokerCopy.move(live, free, line -> {}))
                .hasMessageContaining("1 prepared transactions");
        try (Parley parley = open("live")) {
            parley.repairs().forceBranch(StoreSamples.branch(1).toString(), true);
        }
        assertThatThrownBy(() -> BrokerCopy.move(live, free, line -> {})).hasMessageContaining("forced branch");
    }

    private static List<Object> contents(Parley parley) {
        BrokerViews views = parley.views();
        Stream<Object> messages = Stream.concat(views.queue("Inbox").stream(), views.transmissionQueue().stream())
                .map(message -> List.of(
                        message.endpoint(),
                        message.status(),
                        message.sequenceNumber(),
                        message.queuingOrder(),
                        message.enqueuedAt(),
                        message.headers(),
                        message.failures(),
                        message.lastFailure(),
                        message.transmissionStatus(),
                        Arrays.hashCode(message.body())));
        return List.of(
                engine(parley).brokerId(),
                engine(parley).catalogs().current().definitions(),
                views.endpoints().stream().toList(),
                new Metrics(engine(parley).inspector()).snapshot().endpoints(),
                views.parkedGroups().stream().map(ParkedGroup::id).toList(),
                messages.toList());
    }

    private static void fail(BrokerSession session) {
        session.begin();
        assertThat(session.receive("Inbox").waitUpTo(PATIENCE).first()).isPresent();
        session.rollback();
    }

    private static Dialog send(BrokerSession session, String to, String... texts) {
        Dialog dialog = session.dialog().from("Client").to(to).encryption(false).begin();
        Stream.of(texts).forEach(text -> dialog.send("DEFAULT", text));
        return dialog;
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean isEnabled(Parley parley) {
        return engine(parley).catalogs().current().options().enabled();
    }

    private static Engine engine(Parley parley) {
        return parley.internalBroker().engine();
    }

    private static StoreLocation.Url postgres(String schema) {
        return new StoreLocation.Url(
                new DatabaseLogin(PostgresServer.common().url(), PostgresServer.USER, null), schema, 4);
    }

    private Parley open(String name) {
        return Parley.open(Map.of("store", directory.resolve(name).toString()));
    }

    private static Parley openPostgres(String schema) {
        return Parley.open(
                Map.of("store", PostgresServer.common().url(), "user", PostgresServer.USER, "schema", schema));
    }
}
