package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.DialogBuilder;
import dev.parley.DialogState;
import dev.parley.admin.MessageInfo;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

class RemoteFailureTest extends RemoteTest {
    @Test
    void aReplayedFirstMessageOpensNothingBeforeOrAfterTheTombstoneGoes() {
        Dialog client = client();
        Dialog server = server(client);
        byte[] opening = far.heard.get(0);
        server.end();
        near.next().dialog().end();
        await().until(() -> far.inTransmission().isEmpty());

        replayAndOpenAnother(opening);
        assertNothingIsLeft();
        replayAndOpenAnother(opening);
    }

    @Test
    void aTargetKeepsItsTombstoneUntilTheInitiatorConfirms() {
        near.tap = packet -> List.of();
        client("once").end();
        assertThat(far.take(1)).containsExactly("once");
        far.next().dialog().end();

        advance(Duration.ofDays(30));
        int heard = far.heard.size();
        await().until(() -> far.heard.size() > heard);
        assertThat(far.endpoints()).hasSize(1);
        near.tap = List::of;

        assertNothingIsLeft();
        assertThat(far.waiting()).isEmpty();
    }

    @Test
    void aDisabledQueueOrBrokerAtTheFarSideIsNamedAndLosesNothing() {
        far.run("ALTER QUEUE Inbox WITH STATUS = OFF");
        Dialog client = client("a");
        awaitStatus(client, far.instance(), "ALTER QUEUE [dbo].[Inbox] WITH STATUS = ON");
        far.run("ALTER DATABASE CURRENT SET DISABLE_BROKER").run("ALTER QUEUE Inbox WITH STATUS = ON");
        awaitStatus(client, "ENABLE_BROKER");
        send(client, "b");
        far.run("ALTER DATABASE CURRENT SET ENABLE_BROKER");

        assertThat(far.take(2)).containsExactly("a", "b");
        await().until(() -> client.transmissionStatus().isEmpty());
    }

    @Test
    void aFullQueueAtTheFarSideTakesWhatFitsAndTheRestWaitsAtTheSender() {
        far.run("ALTER QUEUE Inbox WITH MAX_MESSAGES = 2");
        near.session.begin();
        Dialog client = client("a", "b", "c", "d", "e");
        near.session.commit();
        awaitStatus(client, far.instance(), "[dbo].[Inbox] is full", "MAX_MESSAGES = 2");
        await().until(() -> near.inTransmission().size() == 3);
        assertThat(far.waiting()).hasSize(2);
        client.end();

        assertThat(far.take(6)).containsExactly("a", "b", "c", "d", "e", "END_DIALOG");
    }

    @Test
    void aQuotaInBytesAtTheFarSideHoldsALargeMessageBackAndThenFillsTheTransmissionQueue() {
        far.run("ALTER QUEUE Inbox WITH MAX_BYTES = 150 KB");
        near.run("ALTER DATABASE CURRENT SET TRANSMISSION_QUEUE (MAX_BYTES = 150 KB)");
        String large = "x".repeat(100_000);
        Dialog client = client(large + 1);
        await().until(() -> near.inTransmission().isEmpty());
        send(client, large + 2);
        awaitStatus(client, "[dbo].[Inbox] is full", "MAX_BYTES = 153600");

        assertThatThrownBy(() -> send(client, large + 3))
                .hasFieldOrPropertyWithValue("errorNumber", BrokerException.QUEUE_FULL)
                .hasMessageContaining("The transmission queue is full");
        assertThatThrownBy(() -> client(large + 3)).hasMessageContaining("The transmission queue is full");
        assertThat(far.waiting()).hasSize(1);

        assertThat(far.take(2)).containsExactly(large + 1, large + 2);
        await().until(() -> near.inTransmission().isEmpty());
        send(client, large + 3);
        assertThat(far.take(1)).containsExactly(large + 3);
    }

    @Test
    void theTargetsRefusalsComeBackEvenWithNoRouteBack() {
        far.run(
                "DROP ROUTE ToClient; CREATE CONTRACT Unlisted (Text SENT BY ANY); CREATE CONTRACT Differs (Xml SENT BY ANY);"
                        + " ALTER SERVICE Server (ADD CONTRACT Differs)");
        near.run(
                        "CREATE MESSAGE TYPE Novel; CREATE CONTRACT Unlisted (Text SENT BY ANY); CREATE CONTRACT Unknown (Text SENT BY ANY);"
                                + " CREATE CONTRACT Differs (Text SENT BY ANY, Novel SENT BY ANY)")
                .route("Nobody", far);
        far.maxBodySize = 100;
        far.restart();

        assertRefused(-8408, talk().on("Unlisted"), "Text", "a");
        assertRefused(-8425, talk().on("Unknown"), "Text", "a");
        assertRefused(-8498, talk().on("Differs"), "Text", "a");
        assertRefused(-8428, talk().on("Differs"), "Novel", "a");
        assertRefused(-9615, talk(), "Xml", "<a>");
        assertRefused(-8459, talk(), "Text", "a".repeat(101));
        assertRefused(-8490, talk().to("Nobody", far.instance()), "Text", "a");
        far.run("REVOKE SEND ON SERVICE::Server FROM public");
        assertRefused(-8494, talk(), "Text", "a");

        assertThat(far.waiting()).isEmpty();
        assertNothingIsLeft();
    }

    @Test
    void aLaterInvalidMessageFailsBothSides() {
        Dialog client = client();
        Dialog server = server(client);
        server.send("Xml", "<a>");

        assertThat(far.take(1)).containsExactly("ERROR -9615");
        assertThat(near.take(1)).containsExactly("ERROR -9616");
        client.end();
        server.end();
        assertNothingIsLeft();
    }

    @ParameterizedTest
    @CsvSource({
        "ALTER SERVICE Server (DROP CONTRACT Talk), -8469",
        "DROP SERVICE Server, -8470",
        "ALTER DATABASE CURRENT SET ERROR_BROKER_CONVERSATIONS, -9720"
    })
    void aChangeOfTheFarDefinitionsFailsTheDialog(String change, int error) {
        server(client());
        far.run(change);

        assertThat(near.take(1)).containsExactly("ERROR " + error);
    }

    @Test
    void afterACleanupTheFarSidesNextMessageFails() {
        Dialog client = client();
        server(client).endWithCleanup();
        await().until(() -> far.endpoints().get(0).state() == DialogState.CLOSED);
        send(client, "anyone?");
        assertThat(near.take(1)).containsExactly("ERROR -8462");
        client.end();

        Dialog other = client();
        Dialog server = server(other);
        other.endWithCleanup();
        await().until(() -> near.endpoints().isEmpty());
        send(server, "anyone?");
        assertThat(far.take(1)).containsExactly("ERROR -8462");
        server.end();
        assertNothingIsLeft();
    }

    @Test
    void whatWaitsForADeadBrokerGoesByCleanupLifetimeOrNewBroker() {
        far.close();
        Dialog cleaned = client("a");
        cleaned.end();
        send(talk().lifetime(Duration.ofHours(1)).begin(), "b").end();
        client("c").end();
        assertThat(near.endpoints()).hasSize(3);

        cleaned.endWithCleanup();
        assertThat(near.endpoints()).hasSize(2);
        advance(Duration.ofHours(1));
        await().until(() -> near.endpoints().size() == 1);
        near.run("ALTER DATABASE CURRENT SET NEW_BROKER");
        await().until(() -> near.endpoints().isEmpty() && near.inTransmission().isEmpty());
    }

    @Test
    void bothSidesGetOneErrorWhenTheLifetimeEnds() {
        Dialog client = talk().lifetime(Duration.ofMinutes(5)).begin();
        Dialog server = server(client);
        advance(Duration.ofMinutes(5));

        assertThat(near.take(1)).containsExactly("ERROR -8489");
        assertThat(far.take(1)).containsExactly("ERROR -8489");
        client.end();
        server.end();
        assertNothingIsLeft();
    }

    @Test
    void unsentMessagesStayInSightWhenTheFarSideEnds() {
        Dialog client = client();
        Dialog server = server(client);
        far.tap = packet -> List.of();
        send(client, "never");
        server.end();

        assertThat(near.take(1)).containsExactly("END_DIALOG");
        awaitStatus(client, "far side has ended");
        assertThat(near.inTransmission()).extracting(MessageInfo::text).containsExactly("never");
        client.end();
        far.tap = List::of;
        assertNothingIsLeft();
    }

    @Test
    void aFarBrokersNamesCannotForgeLogLines() {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.list = new CopyOnWriteArrayList<>();
        log.start();
        ch.qos.logback.classic.Logger root = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT");
        root.addAppender(log);
        try {
            near.run("CREATE ROUTE Anything WITH ADDRESS = '%s'", far.address());
            awaitStatus(send(talk().to("a\nERROR forged").begin(), "a"), "does not exist");
            assertRefused(-8490, talk().to("b\nERROR forged", far.instance()), "Text", "a");
        } finally {
            root.detachAppender(log);
        }

        assertThat(log.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .anyMatch(line -> line.contains("a ERROR forged"))
                .anyMatch(line -> line.contains("b ERROR forged"))
                .noneMatch(line -> line.contains("\nERROR forged"));
    }

    @Test
    void aWrongClockIsNamed() {
        far.skewClock(Duration.ofHours(1));
        Dialog client = client("a");
        awaitStatus(client, "clock");
        far.skewClock(Duration.ZERO);

        assertThat(far.take(1)).containsExactly("a");
    }

    @Test
    void aLargeMessageStartsAgainIfTheFarBrokerLosesItsFragmentsAndSmallOnesPassIt() {
        byte[] large = new byte[3 << 20];
        new Random(1).nextBytes(large);
        far.tap = packet -> far.heard.size() > 12 && packet.length > 60_000 ? List.of() : List.of(packet);
        talk().begin().send("Text", large);
        await().until(() -> far.heard.size() > 12);
        client("small");
        assertThat(far.take(1)).containsExactly("small");

        far.close();
        far.tap = List::of;
        far.open();

        assertThat(far.next().body()).isEqualTo(large);
    }

    @Test
    void largeMessagesThatDoNotFitIntoMemoryTogetherTakeTurns() {
        byte[] large = new byte[33 << 20];
        new Random(2).nextBytes(large);
        far.stopRetrying();
        Dialog first = client();
        Dialog second = client();
        UUID stalled = first.conversationId();
        AtomicInteger fragmentsOfFirst = new AtomicInteger();
        far.tap =
                packet -> isOf(stalled, packet) && fragmentsOfFirst.incrementAndGet() > 1 ? List.of() : List.of(packet);
        first.send("Text", large);
        await().until(() -> fragmentsOfFirst.get() > 1);
        second.send("Text", large);
        awaitStatus(second, "busy with other large messages");
        far.tap = packet -> {
            far.heard.clear();
            return List.of(packet);
        };

        assertThat(Arrays.mismatch(far.next().body(), large)).isEqualTo(-1);
        assertThat(Arrays.mismatch(far.next().body(), large)).isEqualTo(-1);
    }

    /** Else millions of them would fit the bound on memory, which counts their bytes. */
    @Test
    void aShortFragmentIsRefused() {
        byte[] body = {1, 2, 3};
        far.tap = packet -> {
            int endOfSize = packet.length - body.length - Integer.BYTES;
            packet[endOfSize - 1]++;
            return List.of(packet);
        };
        Dialog client = client();
        client.send("Text", body);
        awaitStatus(client, "malformed");
        far.tap = List::of;

        assertThat(far.next().body()).isEqualTo(body);
    }

    @Test
    void aMalformedPacketClosesItsLinkAndTheDialogGoesOn() {
        Dialog client = client();
        server(client);
        far.inject(new byte[] {32, 'C', 1, 2, 3});
        await().until(() -> far.views().connections().stream()
                .anyMatch(link -> link.failure().orElse("").contains("malformed")));

        send(client, "after");
        assertThat(far.take(1)).containsExactly("after");
    }

    private static boolean isOf(UUID conversation, byte[] packet) {
        ByteBuffer id = ByteBuffer.wrap(packet, 2, 16);
        return new UUID(id.getLong(), id.getLong()).equals(conversation);
    }

    private void replayAndOpenAnother(byte[] opening) {
        far.inject(opening);
        client("another").end();
        assertThat(far.take(1)).containsExactly("another");
        far.next().dialog().end();
        assertThat(far.waiting()).isEmpty();
    }

    private void assertRefused(int code, DialogBuilder clauses, String type, String body) {
        Dialog client = clauses.begin();
        client.send(type, body);
        assertThat(near.take(1)).containsExactly("ERROR " + code);
        client.end();
    }
}
