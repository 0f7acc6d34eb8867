package dev.parley.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.runtime.Parley;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the operator's commands that the manual shows, and compares the output that it shows. */
class OperationsManualTest {
    private static final String JAR = "java -jar parley-cli.jar ";
    private static final String AN_ORDER = """
            CREATE MESSAGE TYPE PlaceOrder
            CREATE CONTRACT Ordering (PlaceOrder SENT BY INITIATOR)
            CREATE QUEUE WebQueue
            CREATE QUEUE OrderQueue WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1)
            CREATE SERVICE Web ON QUEUE WebQueue
            CREATE SERVICE Orders ON QUEUE OrderQueue (Ordering)
            DECLARE @h UNIQUEIDENTIFIER
            BEGIN DIALOG @h FROM SERVICE Web TO SERVICE 'Orders' ON CONTRACT Ordering
            SEND ON CONVERSATION @h MESSAGE TYPE PlaceOrder ('<order id="42"/>')
            """;

    @TempDir
    Path directory;

    @Test
    void diagnoseShowsAPoisonMessageAndThePastedCommandResumesItsQueue() throws IOException {
        type("run --store data -", AN_ORDER).result();
        try (Parley broker = Parley.open(directory.resolve("data"))) {
            broker.listen("OrderQueue", delivery -> {
                throw new IllegalStateException("Out of stock");
            });
            await().until(() -> broker.views().catalog().queues().stream().anyMatch(queue -> !queue.isEnabled()));
        }

        CommandResult diagnosis = type(block("operations/diagnosing.md", 0), "");

        assertThat(diagnosis.status()).isOne();
        assertThat(diagnosis.out())
                .containsSubsequence(block("operations/diagnosing.md", 1).split("\\.\\.\\.", -1));

        String[] quoted = block("operations/poison-messages.md", 0).split("'", -1);
        type(quoted[2].replace(" | ", "").replace("/opt/wildfly/standalone/data/parley", "data"), quoted[1])
                .result();

        assertThat(type(block("operations/diagnosing.md", 0), "").result()).doesNotContain("QUEUE_DISABLED");
    }

    @Test
    void theBulkEndLeavesOutADialogThatIsTooYoung() throws IOException {
        type("run --store data -", AN_ORDER + "RECEIVE @h = conversation_handle FROM OrderQueue END CONVERSATION @h")
                .result();
        String command = block("operations/repairs.md", 0);

        assertThat(type(command, "").result()).contains("Would end 0 of");
        assertThat(type(command.replace(" --older-than 7d", ""), "").result()).contains("Would end 1 of");
    }

    @Test
    void serveRunsItsScriptAndStopsAtAnError() throws IOException {
        Files.writeString(directory.resolve("setup.sql"), "PRINT 'Set up'; THROW 50001, 'Enough', 1");

        CommandResult served = type(block("reference/cli.md", 2), "");

        assertThat(served.status()).isOne();
        assertThat(served.err()).containsSubsequence("Set up", "Msg 50001");
    }

    @Test
    void aScriptThatIsRunIsRefusedInTheWordsShown() throws IOException {
        type("run --store data -", ManualTest.blocks("reference/cli.md", "sql").get(0))
                .result();
        Files.writeString(directory.resolve("send.sql"), """
                DECLARE @h UNIQUEIDENTIFIER;
                BEGIN DIALOG @h FROM SERVICE echo TO SERVICE 'Echo';""");

        assertThat(errorOf("run --store data send.sql")).contains(block("reference/cli.md", 1));
    }

    @Test
    void aScriptThatIsAppliedIsRefusedInTheWordsShown() throws IOException {
        Files.writeString(directory.resolve("parley.sql"), """
                CREATE CONTRACT [//shop/Ordering] ([DEFAULT] SENT BY ANY); CREATE QUEUE Inbox;
                CREATE SERVICE Orders ON QUEUE Inbox([//shop/ordering]);""");

        assertThat(errorOf("apply --store data parley.sql")).contains(block("reference/errors.md", 0));
    }

    private String errorOf(String command) {
        return type(command, "").err().replace(directory + File.separator, "");
    }

    private CommandResult type(String command, String input) {
        return CommandResult.of(
                input,
                Stream.of(command.replace(JAR, "").split(" ", -1))
                        .map(word -> word.equals("data") || word.endsWith(".sql") ? directory.resolve(word) : word)
                        .toArray());
    }

    private static String block(String page, int index) throws IOException {
        return ManualTest.blocks(page, "text").get(index).strip();
    }
}
