package dev.parley.cli;

import static dev.parley.cli.Jar.finish;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JarIT {

    private static final String SEND = """
            CREATE QUEUE Inbox CREATE SERVICE Echo ON QUEUE Inbox ([DEFAULT])
            DECLARE @h UNIQUEIDENTIFIER
            BEGIN DIALOG @h FROM SERVICE Echo TO SERVICE 'Echo'
            SEND ON CONVERSATION @h (N'é')
            """;
    private static final String RECEIVE = "RECEIVE CAST(message_body AS NVARCHAR) AS t FROM Inbox\n";
    private static final String RECEIVED = "[{\"t\":\"é\"}]";

    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path directory;

    /** So that standard error does not start with the notice of a new store. */
    @BeforeEach
    void makeStore() {
        CommandResult.of("", "run", "--store", directory.resolve("store"), "-").result();
    }

    @AfterEach
    void stop() throws InterruptedException {
        for (Process process : started) {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void resultsAndMessagesHaveAStreamEachAndNothingElseIsSaid() throws Exception {
        assertThat(finish(run(), SEND + "PRINT N'ü'\n" + RECEIVE))
                .isEqualTo(new CommandResult(0, RECEIVED + "\n", "ü\n"));
    }

    @Test
    void theKeyFileOfAUserThatTheSystemDoesNotListIsMadeInHomeAndNamed() throws Exception {
        ProcessBuilder command = Jar.command(
                directory, List.of("run", "--store", directory.resolve("store").toString(), "-"));
        command.command().add(1, "-Duser.home=?");
        command.environment().remove("PARLEY_KEY_FILE");
        command.environment().put("HOME", directory.toString());
        started.add(command.start());
        Path key = directory.resolve(".parley/parley.key");

        assertThat(finish(started.get(0), "CREATE MASTER KEY").err()).contains("has made the key file " + key);
        assertThat(key).isNotEmptyFile();
    }

    @Test
    void theClassicPoisonDemonstrationEndsInMsg9617() throws Exception {
        CommandResult outcome = finish(
                run(), SEND + "WHILE 1 = 1 BEGIN BEGIN TRAN\nWAITFOR (" + RECEIVE + "), TIMEOUT 1000 ROLLBACK END");

        assertThat(outcome.status()).isOne();
        assertThat(outcome.out()).isEqualTo((RECEIVED + "\n").repeat(5));
        assertThat(outcome.err()).contains("Msg 9617, Level 16, State 1, stdin:6:1: ");
    }

    @Test
    void aResultIsSeenWhileItsBatchAndItsInputGoOnAndAKillLosesNothing() throws Exception {
        Process process = run();
        process.outputWriter(UTF_8)
                .append(SEND + "BEGIN TRAN " + RECEIVE + "WAITFOR DELAY '01:00'\nGO\n")
                .flush();

        assertThat(process.inputReader(UTF_8).readLine()).isEqualTo(RECEIVED);
        process.destroyForcibly().waitFor();

        assertThat(finish(run(), RECEIVE).result()).isEqualTo(RECEIVED + "\n");
    }

    @Test
    void aReceiveThatCannotBeWrittenConsumesNothing() throws Exception {
        Process process = run();
        process.getInputStream().close();
        process.outputWriter(UTF_8).append(SEND + RECEIVE).close();

        assertThat(process.waitFor()).isOne();
        assertThat(finish(run(), RECEIVE).result()).isEqualTo(RECEIVED + "\n");
    }

    @Test
    void helpHasExamplesAndWrongArgumentsHaveTheirOwnStatus() throws Exception {
        assertThat(finish(start("--help"), "").result())
                .contains("run", "apply", "shell", "serve", "export", "ddl", "Examples:");
        assertThat(finish(start("run", "--format", "xml", "-"), "").status()).isEqualTo(2);
    }

    @Test
    void serveRunsItsScriptAndTakesCommandsUntilItIsToldToStop() throws Exception {
        Process process = serve(Files.writeString(directory.resolve("init.sql"), SEND + RECEIVE));

        assertThat(process.inputReader(UTF_8).readLine()).isEqualTo(RECEIVED);
        assertThat(process.errorReader(UTF_8).readLine()).matches("Parley is serving broker [-0-9a-f]{36}[.]");
        assertThat(CommandResult.of("", "export", "--store", directory.resolve("store"))
                        .result())
                .contains("[Inbox]");
        assertStopsCleanly(process);
    }

    @Test
    void serveStopsInTheMiddleOfItsScriptAndRollsItBack() throws Exception {
        Process process = serve(Files.writeString(
                directory.resolve("init.sql"), SEND + "BEGIN TRAN " + RECEIVE + "WAITFOR DELAY '01:00' COMMIT"));
        assertThat(process.inputReader(UTF_8).readLine()).isEqualTo(RECEIVED);

        assertStopsCleanly(process);

        assertThat(CommandResult.of(RECEIVE, "run", "--store", directory.resolve("store"), "--format", "json", "-")
                        .result())
                .isEqualTo(RECEIVED + "\n");
    }

    @Test
    void serveTakesSettingsAndEndsAtAnErrorInItsScript() throws Exception {
        CommandResult outcome = finish(
                start(
                        "serve",
                        "--store",
                        directory.resolve("store").toString(),
                        "--set",
                        "maxBodySize=1",
                        "--init",
                        "-"),
                SEND);

        assertThat(outcome.status()).isOne();
        assertThat(outcome.err()).contains("stdin:4:1: ", "maxBodySize").doesNotContain("is serving");
    }

    private static void assertStopsCleanly(Process process) throws InterruptedException {
        // Process.destroy() would also close the streams.
        process.toHandle().destroy();
        assertThat(process.errorReader(UTF_8).lines()).containsExactly("Parley has stopped.");
        assertThat(process.waitFor()).isEqualTo(143);
    }

    private Process serve(Path init) throws IOException {
        return start(
                "serve",
                "--store",
                directory.resolve("store").toString(),
                "--format",
                "json",
                "--init",
                init.toString());
    }

    private Process run() throws IOException {
        return start("run", "--store", directory.resolve("store").toString(), "--format", "json", "-");
    }

    private Process start(String... arguments) throws IOException {
        started.add(Jar.command(directory, List.of(arguments)).start());
        return started.get(started.size() - 1);
    }
}
