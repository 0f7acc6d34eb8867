package dev.parley.engine.repair;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.admin.MessageContent;
import dev.parley.admin.SetAsideReason;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Content;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.xml.BodyEncoding;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResendTest extends RepairTest {

    private UUID failedId() {
        return views().failedMessages().findFirst().orElseThrow().id();
    }

    private void assertOriginalKept(UUID id, String body) {
        assertThat(views().skippedMessages().stream())
                .extracting(SkippedMessage::id, SkippedMessage::text, SkippedMessage::reason)
                .containsExactly(tuple(id, body, SetAsideReason.CORRECTED));
        assertThat(views().failures().groups()).isEmpty();
        assertOutcome(run(repairs().replay("DLQ").oneWay()), 0, Map.of());
        assertRefused(BrokerException.INVALID_ARGUMENT, () -> repairs().resend(id, new byte[1], true));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 400_000})
    void aParkedMessageIsCorrectedInItsPlace(int repeats) {
        onPoison("PARK");
        client("bad".repeat(repeats), "next");
        failNext("ServerQueue", "no");
        UUID id = failedId();
        assertThat(views().bodyFile(views().message(id).orElseThrow()))
                .asString(UTF_8)
                .isEqualTo("bad".repeat(repeats));

        UUID original = repairs().resend(id, "good".repeat(repeats).getBytes(UTF_8), false);

        restart();
        assertThat(receiveAll("ServerQueue")).containsExactly("good".repeat(repeats), "next");
        assertOriginalKept(original, "bad".repeat(repeats));
        assertThat(broker.engine().store().views().statistics().messages())
                .extracting(StoreStatistics.Messages::bytes)
                .containsOnly(0L);
    }

    @Test
    void aLaterMessageOfAFailedBatchIsCorrectedAndNotTheFirst() {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 5)");
        client("m0", "m1", "m2");
        BrokerSession reader = localSession();
        reader.begin();
        UUID handle = reader.receive("ServerQueue").messages().get(2).dialog().handle();
        reader.rollback();

        repairs().resend(handle, 2, "fixed".getBytes(UTF_8));

        assertThat(receiveAll("ServerQueue")).containsExactly("m0", "m1", "fixed");
        assertRefused(BrokerException.INVALID_ARGUMENT, () -> repairs().resend(handle, 2, new byte[1]));
    }

    @Test
    void aParkedPostStaysAheadOfItsGroup() {
        onPoison("PARK");
        post("a1", "a2");
        failNext("PostQueue", "no");

        repairs().resend(failedId(), "a0".getBytes(UTF_8), false);

        assertThat(receiveAll("PostQueue")).containsExactly("a0", "a2");
    }

    @Test
    void theMessageThatDisabledAQueueIsNamedByItsDialog() {
        onPoison("DISABLE_QUEUE");
        client("bad", "next");
        UUID handle = views().queue("ServerQueue").stream()
                .findFirst()
                .orElseThrow()
                .endpoint()
                .handle();
        assertRefused(BrokerException.INVALID_ARGUMENT, () -> repairs().resend(handle, 0, new byte[0]))
                .hasMessageContaining("has not failed");
        failNext("ServerQueue", "no");

        assertRefused(BrokerException.INVALID_ARGUMENT, () -> repairs().resend(handle, new byte[0], false))
                .hasMessageContaining("sequence number");
        repairs().resend(handle, 0, "good".getBytes(UTF_8));

        repairs().enableQueue("ServerQueue");
        assertThat(receiveAll("ServerQueue")).containsExactly("good", "next");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DEAD_LETTER", "END_DIALOG"})
    void aMessageThatWasSetAsideIsSentOnceHoweverItsFileWasSaved(String action) {
        onPoison(action);
        client("bad");
        failNext("ServerQueue", "no");
        UUID id = failedId();
        byte[] file = "größe".getBytes(UTF_16);

        assertRefused(BrokerException.INVALID_ARGUMENT, () -> repairs().resend(id, file, false))
                .hasMessageContaining("one-way");
        assertRefused(BrokerException.INVALID_ARGUMENT, () -> repairs().resend(id, "größe".getBytes(ISO_8859_1), true))
                .hasMessageContaining("UTF-8");
        UUID original = repairs().resend(id, file, true);

        assertRefused(BrokerException.INVALID_ARGUMENT, () -> repairs().resend(id, file, true));
        assertThat(receiveAll("ServerQueue")).containsExactly("größe");
        assertOriginalKept(original, "bad");
    }

    @Test
    void aFileThatWasNotEditedGivesTheSameBytes() {
        onPoison("PARK");
        List<Content> contents = List.of(
                new Envelope(BodyEncoding.textIn(UTF_16), Map.of()).around("\uFEFF<a>é</a>".getBytes(UTF_16LE)),
                new Envelope(BodyEncoding.textIn(UTF_16LE), Map.of()).around("é\0".getBytes(UTF_16LE)),
                new Envelope(BodyEncoding.textIn(BodyEncoding.WINDOWS_1252), Map.of()).around("é".getBytes(ISO_8859_1)),
                new Envelope(BodyEncoding.BYTES, Map.of()).around(new byte[] {0, -1}));
        for (Content content : contents) {
            UUID handle = client().handle();
            broker.engine().transactions().runAlone(statements -> {
                statements.send(List.of(handle), "Request", content);
                return handle;
            });
            failNext("ServerQueue", "no");
            MessageContent failed = views().message(failedId()).orElseThrow();

            repairs().resend(failedId(), views().bodyFile(failed), false);

            assertThat(next("ServerQueue").body()).isEqualTo(content.body());
        }
    }

    @Test
    void aBodyThatIsNotValidChangesNothing() {
        onPoison("PARK");
        talk(session).begin().send("Amount", "<amount>1</amount>");
        failNext("ServerQueue", "no");

        assertThatThrownBy(() -> repairs().resend(failedId(), "<amount>x</amount>".getBytes(UTF_8), false))
                .hasMessageContaining("failed validation");

        assertThat(bodiesIn("ServerQueue")).containsExactly("<amount>1</amount>");
        assertThat(views().parkedGroups().stream()).hasSize(1);
        assertThat(views().skippedMessages().stream()).isEmpty();
    }
}
