package dev.parley.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupManualTest {
    @TempDir
    Path directory;

    private final String schema = PostgresServer.newSchemaName();

    @Test
    void theManualsCommandsBackUpRestoreAndMoveABroker() throws IOException {
        List<String> commands = ManualTest.blocks("operations/backups.md", "sh").stream()
                .flatMap(String::lines)
                .toList();
        assertThat(type(commands.get(0)).err()).contains("holds no store");
        CommandResult.of("""
                CREATE QUEUE Inbox CREATE SERVICE Echo ON QUEUE Inbox ([DEFAULT])
                DECLARE @h UNIQUEIDENTIFIER
                BEGIN DIALOG @h FROM SERVICE Echo TO SERVICE 'Echo'
                SEND ON CONVERSATION @h ('kept')""", "run", "--store", directory.resolve("data"), "-").result();

        assertThat(type(commands.get(0)).result()).contains("is backed up");
        assertThat(type(commands.get(1)).result()).contains("is restored", "ENABLE_BROKER");
        assertThat(type(commands.get(2)).result()).contains("is now at", schema);

        String look =
                "SELECT is_broker_enabled AS e, CAST(message_body AS VARCHAR(9)) AS t FROM sys.databases CROSS JOIN Inbox";
        assertThat(type("run --format json --store restored -", look).result())
                .isEqualTo("[{\"e\":0,\"t\":\"kept\"}]\n");
        assertThat(type("run --format json --store 'jdbc:postgresql://db/shop?sslmode=verify-full' --user shop -", look)
                        .result())
                .isEqualTo("[{\"e\":1,\"t\":\"kept\"}]\n");
        assertThat(type("run --store data -", look).err()).contains("has been moved");
    }

    private CommandResult type(String command) {
        return type(command.replace("java -jar parley-cli.jar ", ""), "");
    }

    private CommandResult type(String arguments, String input) {
        return CommandResult.of(
                input,
                Stream.of(arguments.split(" ", -1))
                        .<Object>flatMap(word -> switch (word) {
                            case "data", "restored", "monday.backup" -> Stream.of(directory.resolve(word));
                            case "'jdbc:postgresql://db/shop?sslmode=verify-full'" ->
                                Stream.of(PostgresServer.common().url(), "--schema", schema);
                            case "shop" -> Stream.of(PostgresServer.USER);
                            default -> Stream.of(word);
                        })
                        .toArray());
    }
}
