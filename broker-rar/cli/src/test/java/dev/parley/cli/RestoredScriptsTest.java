package dev.parley.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.runtime.Parley;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts that run by habit leave the choice for a restored copy to its operator. */
@Timeout(120)
class RestoredScriptsTest {

    private static final String STATE =
            "SELECT is_broker_enabled AS enabled, (SELECT COUNT(*) FROM Inbox) AS waiting FROM sys.databases";
    private static final String UNTOUCHED = "[{\"enabled\":0,\"waiting\":1}]\n";

    @TempDir
    Path directory;

    private Path copy;

    @BeforeEach
    void restore() {
        Path original = directory.resolve("original");
        Path backup = directory.resolve("backup");
        copy = directory.resolve("copy");
        CommandResult.of(SocketTest.SEND, "run", "--store", original, "-").result();
        CommandResult.of("", "backup", "--store", original, backup).result();
        CommandResult.of("", "restore", "--store", copy, backup).result();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ENABLE_BROKER", "NEW_BROKER", "ERROR_BROKER_CONVERSATIONS"})
    void applyAndADeploymentLoadTheRestOfTheScript(String option) throws IOException {
        String choice = "ALTER DATABASE Shop SET " + option;

        CommandResult.of(choice + " CREATE QUEUE Applied", "apply", "--store", copy, "-")
                .result();
        assertThat(run(STATE)).isEqualTo(UNTOUCHED);
        try (Parley broker = Parley.open(copy)) {
            broker.applyDefinitions(Files.writeString(directory.resolve("a.sql"), choice + " CREATE QUEUE Deployed"));
        }

        assertThat(run(STATE)).isEqualTo(UNTOUCHED);
        assertThat(CommandResult.of("", "export", "--store", copy).result()).contains("[Applied]", "[Deployed]");
        assertThat(run(choice + " " + STATE)).startsWith("[{\"enabled\":1");
    }

    @Test
    void theScriptThatServeRunsAtEveryStartSkipsAllThree() {
        // The error ends the serving.
        CommandResult served = CommandResult.of("""
                ALTER DATABASE Shop SET ENABLE_BROKER
                ALTER DATABASE Shop SET NEW_BROKER
                ALTER DATABASE Shop SET ERROR_BROKER_CONVERSATIONS;
                THROW 50000, 'Done', 1""", "serve", "--store", copy, "--init", "-");

        assertThat(served.err().lines())
                .filteredOn(line -> line.contains("this broker is a restored copy"))
                .hasSize(3);
        assertThat(run(STATE)).isEqualTo(UNTOUCHED);
    }

    private String run(String script) {
        return CommandResult.of(script, "run", "--store", copy, "--format", "json", "-")
                .result();
    }
}
