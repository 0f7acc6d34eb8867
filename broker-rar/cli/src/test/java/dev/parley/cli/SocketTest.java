package dev.parley.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import dev.parley.admin.command.Commands;
import dev.parley.admin.socket.FrameChannel;
import dev.parley.admin.socket.FrameChannel.Frame;
import dev.parley.admin.socket.SocketFile;
import dev.parley.admin.socket.SocketServer;
import dev.parley.admin.terminal.Terminal;
import dev.parley.runtime.Parley;
import dev.parley.sqlite.SqliteStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands on an embedded store that someone else has open. */
@Timeout(120)
class SocketTest {

    static final String SEND = """
            CREATE QUEUE Inbox CREATE SERVICE Echo ON QUEUE Inbox ([DEFAULT])
            DECLARE @h UNIQUEIDENTIFIER
            BEGIN DIALOG @h FROM SERVICE Echo TO SERVICE 'Echo'
            SEND ON CONVERSATION @h ('a')
            """;
    static final String RECEIVE = "RECEIVE CAST(message_body AS VARCHAR) AS t FROM Inbox\n";
    static final String RECEIVED = "[{\"t\":\"a\"}]\n";

    @TempDir
    Path directory;

    private Path store;

    @BeforeEach
    void makeStore() throws IOException {
        store = Files.createDirectory(directory.resolve("store"));
    }

    @Test
    void everyCommandGivesWhatItWouldWithTheBrokerStopped() throws IOException {
        Path project = Files.createDirectory(directory.resolve("project"));
        Files.writeString(project.resolve("a.sql"), "CREATE QUEUE [$(Name)]\nPRINT 1");
        Parley.open(directory.resolve("alone")).close();
        List<CommandResult> alone = session(directory.resolve("alone"), project);

        try (Parley broker = Parley.open(store)) {
            assertThat(session(store, project)).isEqualTo(alone);
        }
        assertThat(alone).extracting(CommandResult::status).containsExactly(0, 0, 0, 1, 1, 1, 1, 0);
    }

    private static List<CommandResult> session(Path store, Path project) {
        String wide = "\uFEFFPRINT N'ü' SELECT N'x" + "😀".repeat(9000) + "' AS t";
        return List.of(
                CommandResult.of("", "apply", "--store", store, "--dry-run", "-v", "Name=Q", project),
                CommandResult.of("", "apply", "--store", store, "-v", "Name=Q", project),
                CommandResult.of(wide.getBytes(UTF_16LE), "run", "--store", store, "-"),
                CommandResult.of(SEND + RECEIVE + "RECEIVE * FROM Nowhere", "run", "--store", store, "-"),
                CommandResult.of("SELECT 1/0;\nBEGIN TRAN;\nSELECT 2;", "shell", "--store", store),
                CommandResult.of("", "run", "--store", store, project.resolve("missing.sql")),
                CommandResult.of("", "run", "--store", store, project.resolve("a.sql")),
                CommandResult.of("", "export", "--store", store));
    }

    @Test
    void aReceiveThatTheClientCannotWriteConsumesNothing() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        try (Parley broker = Parley.open(store)) {
            assertThat(start(SEND + RECEIVE, closed, new ByteArrayOutputStream())
                            .join())
                    .isOne();
            assertThat(run(RECEIVE).result()).isEqualTo(RECEIVED);
        }
    }

    @Test
    void theSocketIsItsOwnersAloneAndReplacesAStaleOne() throws IOException {
        Path socket = store.resolve("parley.sock");
        try (ServerSocketChannel killed = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            killed.bind(UnixDomainSocketAddress.of(socket));
        }
        run(SEND).result();

        try (Parley broker = Parley.open(store)) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket)))
                    .isEqualTo("rw-------");
            assertThat(store).isDirectoryNotContaining(Files::isDirectory);
            assertThat(run(RECEIVE).result()).isEqualTo(RECEIVED);
        }
        assertThat(socket).doesNotExist();
    }

    @Test
    void aPathThatIsTooLongForAnAddressStillWorks() {
        store = store.resolve("long".repeat(50));
        try (Parley broker = Parley.open(store)) {
            assertThat(run(SEND + RECEIVE).result()).isEqualTo(RECEIVED);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WAITFOR DELAY '01:00' COMMIT",
                "WHILE 1 = 1 BEGIN TRY WAITFOR (RECEIVE * FROM Inbox) END TRY BEGIN CATCH END CATCH",
                "DECLARE @n INT WHILE 1 = 1 SET @n = 1"
            })
    void aBrokerThatClosesEndsItsCommandsAndLeavesNoThread(String endless) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        CompletableFuture<Integer> status;
        try (Parley broker = Parley.open(store)) {
            status = start(SEND + "BEGIN TRAN " + RECEIVE + "PRINT 'held' " + endless, out, err);
            awaitText(err, "held");
        }

        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().matches("parley-(socket|command).*"));
        assertThat(status.join()).isOne();
        assertThat(err.toString(UTF_8)).contains("The broker stopped before the command had ended");
        assertThat(run(RECEIVE).result()).isEqualTo(RECEIVED);
    }

    @Test
    void aCommandWaitsForAnotherThatHasTheStore() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        CompletableFuture<Integer> status;
        try (SqliteStore other = SqliteStore.open(store)) {
            status = start(SEND + RECEIVE, out, err);
            awaitText(err, "Waiting for it");
        }

        assertThat(status.join()).isZero();
        assertThat(out.toString(UTF_8)).isEqualTo(RECEIVED);
    }

    @Test
    void aRunningBrokerKeepsItsSettingsAndItsStore() {
        try (Parley broker = Parley.open(store)) {
            CommandResult outcome = CommandResult.of(SEND, "run", "--store", store, "--set", "maxBodySize=0", "-");

            assertThat(outcome.status()).isZero();
            assertThat(outcome.err()).contains("--set and --key-file have no effect");
            assertThat(CommandResult.of("", "serve", "--store", store).err()).contains("in use by a running broker");
        }
    }

    @Test
    void aClientOfAnotherProtocolIsToldTheBrokersAndRunsNothing() throws IOException {
        try (Parley broker = Parley.open(store);
                FrameChannel client = new SocketFile(store).connect().orElseThrow()) {
            client.send(new Frame("hello", "3", "Parley 9"));

            assertThat(client.receive().word(0)).isEqualTo("2");
            assertThatIOException().isThrownBy(client::receive);
        }
    }

    @Test
    void aBrokerOfAnotherProtocolIsRefusedByItsVersion() throws IOException {
        try (SocketServer newer = broker(client -> {
            client.receive();
            client.send(new Frame("hello", "3", "Parley 9"));
        })) {
            CommandResult outcome = run(SEND);

            assertThat(outcome.status()).isOne();
            assertThat(outcome.err()).contains("Use the parley-cli.jar of Parley 9.");
        }
    }

    @Test
    void aBrokerOfAnotherProtocolAndTheSameVersionIsCalledAnotherBuild() throws IOException {
        try (SocketServer older = broker(
                client -> client.send(new Frame("hello", "1", client.receive().word(1))))) {
            CommandResult outcome = run(SEND);

            assertThat(outcome.status()).isOne();
            assertThat(outcome.err()).contains("another build", "the parley-cli.jar that came with that broker");
        }
    }

    @Test
    void aBrokerOfAnotherVersionIsNamedAndGetsNoFileThatTheCommandDoesNotName() throws IOException {
        Path unnamed = Files.writeString(directory.resolve("unnamed.sql"), "private");
        try (SocketServer newer = broker(client -> {
            client.receive();
            client.send(new Frame("hello", "2", "Parley 9"));
            client.receive();
            client.send(new Frame("script", unnamed.toString(), "UTF-8"));
            client.send(new Frame("out", client.receive().words().toString()));
            client.send(new Frame("exit", "0"));
        })) {
            CommandResult outcome = run("");

            assertThat(outcome.err()).contains("which is Parley 9");
            assertThat(outcome.result()).contains("It was not given").doesNotContain("private");
        }
    }

    private SocketServer broker(SocketServer.Service service) {
        return SocketServer.start(new SocketFile(store), service).orElseThrow();
    }

    private CommandResult run(String script) {
        return CommandResult.of(script, "run", "--store", store, "--format", "json", "-");
    }

    private CompletableFuture<Integer> start(String script, OutputStream out, OutputStream err) {
        Terminal terminal = new Terminal(new ByteArrayInputStream(script.getBytes(UTF_8)), out, err, false);
        return CompletableFuture.supplyAsync(
                () -> Commands.execute(terminal, "run", "--store", store.toString(), "--format", "json", "-"),
                work -> new Thread(work).start());
    }

    private static void awaitText(ByteArrayOutputStream stream, String text) {
        await().atMost(Duration.ofMinutes(1)).until(() -> stream.toString(UTF_8).contains(text));
    }
}
