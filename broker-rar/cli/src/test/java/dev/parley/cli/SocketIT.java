package dev.parley.cli;

import static dev.parley.cli.SocketTest.RECEIVE;
import static dev.parley.cli.SocketTest.RECEIVED;
import static dev.parley.cli.SocketTest.SEND;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.runtime.Parley;
import dev.parley.runtime.broker.BrokerParts;
import dev.parley.runtime.broker.ShellCommands;
import dev.parley.runtime.script.LoggedOutput;
import dev.parley.testing.PostgresServer;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.syntax.Batch;
import dev.parley.tsql.syntax.ScriptEnvironment;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The jar, as a process of its own, against a broker that runs in this one. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SocketIT {

    private static final Path JAR = Path.of("target/parley-cli.jar").toAbsolutePath();

    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path directory;

    private Path store;
    private Parley broker;

    @BeforeEach
    void open() {
        store = directory.resolve("it's $a store");
        broker = Parley.open(store);
    }

    @AfterEach
    void stop() throws InterruptedException {
        for (Process process : started) {
            process.destroyForcibly().waitFor();
        }
        broker.close();
    }

    @Test
    void pathsAndVariablesAreTheClients() throws Exception {
        Files.writeString(directory.resolve("keys.sql"), """
                PRINT '$(WHO)'
                CREATE CERTIFICATE Own ENCRYPTION BY PASSWORD = 'not a secret' WITH SUBJECT = 'Own'
                BACKUP CERTIFICATE Own TO FILE = 'own.cer'
                DROP CERTIFICATE Own
                CREATE CERTIFICATE Again FROM FILE = 'own.cer'""");
        ProcessBuilder client =
                client(JAR, "run", "--store", store.getFileName().toString(), "keys.sql");
        client.environment().put("WHO", "the client");

        assertThat(finish(client)).isEqualTo(new CommandResult(0, "", "the client\n"));
        assertThat(directory.resolve("own.cer")).isNotEmptyFile();

        finish(client(JAR, "backup", "--store", store.toString(), "monday.backup"))
                .result();
        assertThat(directory.resolve("monday.backup")).isNotEmptyFile();
    }

    @ParameterizedTest
    @ValueSource(strings = {"WAITFOR DELAY '01:00' COMMIT\nGO\n", "GO\nCOMMIT\n"})
    void aClientThatIsKilledRollsBackAndBlamesNoMessage(String rest) throws Exception {
        Process client = start(client(JAR, "run", "--store", store.toString(), "--format", "json", "-"));
        client.outputWriter(UTF_8)
                .append(SEND + "BEGIN TRAN " + RECEIVE + "PRINT 'held'\n" + rest)
                .flush();
        assertThat(client.inputReader(UTF_8).readLine() + "\n").isEqualTo(RECEIVED);
        assertThat(client.errorReader(UTF_8).readLine()).isEqualTo("held");

        client.toHandle().destroyForcibly();

        try (BrokerSession session = broker.createSession()) {
            assertThat(session.receive("Inbox").waitUpTo(Duration.ofMinutes(1)).first())
                    .get()
                    .satisfies(message -> assertThat(message.attempt()).isOne());
        }
    }

    @Test
    void aUserWhoMayNotConnectIsToldWhoMay() throws Exception {
        Path jar = Files.copy(JAR, directory.resolve("parley-cli.jar"));
        for (Path open : List.of(directory, store, jar)) {
            Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        ProcessBuilder client = client(jar, "export", "--store", store.toString());
        String owner = Files.getOwner(store).getName();
        // Root passes every check, and nobody else can become another user.
        if (owner.equals("root")) {
            client.command().addAll(0, List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        } else {
            Files.setPosixFilePermissions(store.resolve("parley.sock"), Set.of());
        }

        CommandResult outcome = finish(client);

        assertThat(outcome.status()).isOne();
        assertThat(outcome.err()).contains("may not use the store " + store, "sudo -u " + owner);
    }

    @Test
    void thePrintedCommandResumesAQueueWhateverItsName() throws Exception {
        assertResumes(broker, "it's \"$(HOME)\" `x` %s \\n ] ; !");
    }

    @Test
    void thePrintedCommandReachesPostgresAndHoldsNoSecret() throws Exception {
        String url = PostgresServer.common().url().replaceFirst("[?].*", "") + "?password=hunter2&sslmode=disable";
        try (Parley postgres = Parley.open(
                Map.of("store", url, "user", PostgresServer.USER, "schema", PostgresServer.newSchemaName()))) {
            assertThat(assertResumes(postgres, "Inbox"))
                    .contains("?sslmode=disable")
                    .doesNotContain("hunter2");
        }
    }

    private String assertResumes(Parley broker, String name) throws Exception {
        var engine = broker.internalBroker().engine();
        QualifiedName queue = new QualifiedName("dbo", name);
        String quoted = queue.toString();
        try (var session =
                ScriptSession.open(ScriptBroker.of(engine), BrokerParts.scriptWaits(engine), new LoggedOutput())) {
            session.run(
                    new Batch("test", 1, "CREATE QUEUE " + quoted + " WITH STATUS = OFF", 1, ScriptEnvironment.OWN));
        }
        String command = ShellCommands.running("ALTER QUEUE " + quoted + " WITH STATUS = ON", engine.store());
        ProcessBuilder shell = client(JAR).command("sh", "-c", command).directory(new File("target"));
        shell.environment().merge("PATH", System.getProperty("java.home") + "/bin", (path, java) -> java + ":" + path);

        finish(shell).result();

        assertThat(engine.catalogs().latest().queues().find(queue).orElseThrow().enabled())
                .isTrue();
        return command;
    }

    private ProcessBuilder client(Path jar, String... arguments) {
        ProcessBuilder client = Jar.command(directory, List.of(arguments)).directory(directory.toFile());
        client.command().replaceAll(word -> word.endsWith("parley-cli.jar") ? jar.toString() : word);
        return client;
    }

    private Process start(ProcessBuilder command) throws IOException {
        Process process = command.start();
        started.add(process);
        return process;
    }

    private CommandResult finish(ProcessBuilder command) throws IOException, InterruptedException {
        return Jar.finish(start(command), "");
    }
}
