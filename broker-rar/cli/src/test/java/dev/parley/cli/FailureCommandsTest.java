package dev.parley.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.OutgoingMessage;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.command.Commands;
import dev.parley.admin.terminal.Terminal;
import dev.parley.runtime.Parley;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the manual's page on failures, beside a running broker and with none. */
class FailureCommandsTest {

    private static final String PAGE = "operations/failures.md";

    @TempDir
    Path directory;

    @BeforeEach
    void failTwoPayments() {
        type("run --store data -", """
                CREATE QUEUE DLQ CREATE SERVICE DLQ ON QUEUE DLQ ([DEFAULT])
                CREATE QUEUE ArchiveQueue CREATE SERVICE Archive ON QUEUE ArchiveQueue ([DEFAULT])
                CREATE QUEUE PaymentQueue WITH POISON_MESSAGE_HANDLING (ACTION = DEAD_LETTER, MAX_ATTEMPTS = 1)
                CREATE SERVICE Payment ON QUEUE PaymentQueue ([DEFAULT])""").result();
        fail("17", "4711");
    }

    @Test
    void failuresShowsTheCauseAndItsCommandReplaysIt() throws IOException {
        String shown = type(block(0), "").result();
        assertThat(shown).containsSubsequence(block(1).split("\\.\\.\\.", -1));
        assertThat(type("diagnose --store data", "").result())
                .contains("WARNING MESSAGES_SET_ASIDE", "2 dead letters", "Card # was declined");
        assertThat(type(block(2), "").result()).isEqualTo("Would replay 2 of 2 messages.\n");

        try (Parley broker = open()) {
            assertThat(type(shown.substring(shown.indexOf("java -jar")).strip(), "")
                            .result())
                    .isEqualTo("Replayed 2 of 2 messages.\n");
            assertThat(bodiesIn(broker, "PaymentQueue")).containsExactly("17", "4711");
        }
        assertThat(type(block(0), "").result()).isEqualTo("No message is set aside, and no group is parked.\n");
        assertThat(type("repair-log --store data", "").result())
                .contains(
                        "user " + System.getProperty("user.name")
                                + " on the command line has replayed the failed messages of [dbo].[PaymentQueue], of cause",
                        "Count: 2.");
    }

    @Test
    void aSavedBodyIsCorrectedAndSentAgain() throws IOException {
        String id = type("failures --messages --store data", "").result().split(" ", -1)[0];
        List<String> commands = block(3).replace("MESSAGE", id).lines().toList();
        Path file = directory.resolve("order.json");

        type(commands.get(0), "").result();
        assertThat(file).hasContent("17");
        assertThat(type(commands.get(0), "").err()).contains("Name a new file");
        Files.writeString(file, "\uFEFF18");
        assertThat(type(commands.get(1), "").result()).contains("The original is kept");

        assertThat(type(commands.get(1), "").err()).contains("There is no message " + id);
        try (Parley broker = open()) {
            assertThat(bodiesIn(broker, "PaymentQueue")).containsExactly("18");
        }
    }

    @Test
    void messagesAreMovedAndAreDestroyedOnlyWithConsent() throws IOException {
        List<String> commands = block(4).lines().toList();
        try (Parley broker = open();
                BrokerSession session = broker.createSession()) {
            session.post("Payment", OutgoingMessage.of("DEFAULT", "north").withHeader("region", "north"));
            session.post("Payment", OutgoingMessage.of("DEFAULT", "other"));

            assertThat(type(commands.get(0), "").result()).isEqualTo("Moved 1 of 1 messages.\n");
            CommandResult refused = type(commands.get(1).replace(" --yes", ""), "yes\n");
            assertThat(refused)
                    .extracting(CommandResult::status, CommandResult::out)
                    .containsExactly(1, "This destroys 1 messages for good.\n");
            assertThat(atTerminal("no\n", "purge PaymentQueue --store data")).isOne();
            assertThat(bodiesIn(broker, "PaymentQueue")).containsExactly("other");
            assertThat(atTerminal("yes\n", "purge PaymentQueue --store data")).isZero();
            assertThat(type(commands.get(1), "").result()).isEqualTo("Destroyed 0 of 0 messages.\n");
            assertThat(type(commands.get(2), "").result())
                    .isEqualTo("This destroys 2 messages for good.\nDestroyed 2 of 2 messages.\n");

            assertThat(bodiesIn(broker, "ArchiveQueue")).containsExactly("north");
            assertThat(bodiesIn(broker, "DLQ")).isEmpty();
        }
    }

    @Test
    void replayPointsToRetryForParkedGroups() {
        type(
                        "run --store data -",
                        "ALTER QUEUE PaymentQueue WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 1)")
                .result();
        fail("5", "6");

        assertThat(type("failures --format json --store data", "").result())
                .contains("\"deadLetters\":2,\"skipped\":0,\"parked\":2");
        assertThat(type("diagnose --store data", "").out()).contains("2 groups are parked for this cause");
        String replayed = type("replay DLQ --store data", "").result();
        assertThat(type("retry --store data", "").err()).contains("or give --all");
        assertThat(type(replayed.substring(replayed.indexOf("java -jar")).strip(), "")
                        .result())
                .isEqualTo("Retried 2 of 2 groups.\n");
    }

    /** Each fails alone, since a queue on which everything fails counts as having an outage. */
    private void fail(String... cards) {
        try (Parley broker = open();
                BrokerSession session = broker.createSession()) {
            broker.listen(
                    "PaymentQueue",
                    delivery -> delivery.messages().forEach(message -> {
                        if (!message.text().isEmpty()) {
                            throw new IllegalStateException("Card " + message.text() + " was declined");
                        }
                    }));
            for (String card : cards) {
                long before = broker.views().failedMessages().count();
                session.post("Payment", OutgoingMessage.of("DEFAULT", card));
                session.post("Payment", OutgoingMessage.of("DEFAULT", ""));
                await().until(() -> broker.views().failedMessages().count() > before
                        && !bodiesIn(broker, "PaymentQueue").contains(""));
            }
        }
    }

    private Parley open() {
        return Parley.open(directory.resolve("data"));
    }

    private static List<String> bodiesIn(Parley broker, String queue) {
        return broker.views().queue(queue).stream().map(MessageInfo::text).toList();
    }

    private CommandResult type(String command, String input) {
        return CommandResult.of(input, (Object[]) words(command));
    }

    private int atTerminal(String typed, String command) {
        OutputStream none = OutputStream.nullOutputStream();
        return Commands.execute(
                new Terminal(new ByteArrayInputStream(typed.getBytes(UTF_8)), none, none, true), words(command));
    }

    private String[] words(String command) {
        return Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)")
                .matcher(command.replace("java -jar parley-cli.jar ", ""))
                .results()
                .map(word -> Stream.of(word.group(1), word.group(2), word.group(3))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow())
                .map(word -> word.equals("data") || word.endsWith(".json")
                        ? directory.resolve(word).toString()
                        : word)
                .toArray(String[]::new);
    }

    private static String block(int index) throws IOException {
        return ManualTest.blocks(PAGE, "text").get(index).strip();
    }
}
