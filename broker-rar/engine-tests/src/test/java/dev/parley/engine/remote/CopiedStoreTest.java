package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.SkippedMessage;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A broker goes on from a copy of its store, after the original has moved on. */
class CopiedStoreTest extends RemoteTest {
    private static final int LARGE = 1 << 20;

    @ParameterizedTest
    @CsvSource({
        "initiator, 1, direct, clear",
        "initiator, 2, direct, clear",
        "initiator, 3, direct, secured",
        "initiator, 2, forwarded, secured",
        "target, 1, direct, secured",
        "target, 2, forwarded, clear",
        "target, 3, direct, clear"
    })
    void aCopyThatSendsFewerAsManyOrMoreFailsTheDialogAndKeepsItsMessages(
            String side, int count, String way, String security) {
        if (way.equals("forwarded")) {
            forwarder();
        }
        if (security.equals("secured")) {
            secure();
        }
        Dialog client = client();
        Dialog server = server(client);
        boolean initiator = side.equals("initiator");
        LoopbackBroker copied = initiator ? near : far;
        LoopbackBroker other = initiator ? far : near;
        UUID handle = (initiator ? client : server).handle();
        Runnable goOnFromCopy = copied.copyStore();
        sendAcknowledged(copied, handle, "original 1", "original 2");
        goOnFromCopy.run();

        String[] texts =
                IntStream.rangeClosed(1, count).mapToObj(n -> "copy " + n).toArray(String[]::new);
        sendTogether(copied, handle, texts);

        assertFailsAndKeeps(copied, texts);
        await().until(() -> other.waiting().size() == 3);
        assertThat(other.take(3)).containsExactly("ERROR -8462", "original 1", "original 2");
        near.session.resume(client.handle()).end();
        far.session.resume(server.handle()).end();
        assertNothingIsLeft();
        assertThat(copied.setAside()).extracting(SkippedMessage::text).containsExactly(texts);
        assertThat(copied.setAside().get(0).rootCause()).contains("may have arrived", "Error -8462");
    }

    @Test
    @Tag("every-store")
    void aCopyThatSendsTheSameBodyHasStillSentAnotherMessage() {
        UUID handle = openDialog();
        Runnable goOnFromCopy = near.copyStore();
        sendAcknowledged(near, handle, "one more");
        goOnFromCopy.run();

        sendTogether(near, handle, "one more");

        assertFailsAndKeeps(near, "one more");
    }

    @Test
    void aCopyFromBeforeTheFirstMessageFailsToo() {
        UUID handle = client().handle();
        Runnable goOnFromCopy = near.copyStore();
        sendAcknowledged(near, handle, "original");
        goOnFromCopy.run();

        sendTogether(near, handle, "copy");

        assertFailsAndKeeps(near, "copy");
    }

    @Test
    @Tag("every-store")
    void aCopyThatOnlyRepeatsWhatTheOriginalHasDeliveredGoesOn() {
        UUID handle = openDialog();
        far.tap = packet -> List.of();
        sendTogether(near, handle, "a", "b");
        Runnable goOnFromCopy = near.copyStore();
        far.tap = List::of;
        await().until(() -> near.inTransmission().isEmpty());
        goOnFromCopy.run();

        sendAcknowledged(near, handle, "c");

        assertThat(far.take(3)).containsExactly("a", "b", "c");
        assertThat(near.waiting()).isEmpty();
    }

    @Test
    void aCopyFailsIfTheOriginalHasEndedTheDialogWithAnError() {
        UUID handle = openDialog();
        Runnable goOnFromCopy = near.copyStore();
        near.session.resume(handle).endWithError(5, "No");
        assertThat(far.take(1)).containsExactly("ERROR 5");
        goOnFromCopy.run();

        sendTogether(near, handle, "copy");

        assertFailsAndKeeps(near, "copy");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCopyOfTheReceiverFailsTheDialogAndTheSenderKeepsItsMessage(boolean hasTheDialog) {
        UUID handle = hasTheDialog ? openDialog() : client().handle();
        Runnable goOnFromCopy = far.copyStore();
        sendAcknowledged(near, handle, "forgotten");
        goOnFromCopy.run();

        sendTogether(near, handle, "next");

        assertThat(near.take(1)).containsExactly("ERROR -8462");
        assertThat(unacknowledged(near)).containsExactly("next");
        assertThat(far.waiting()).extracting(MessageInfo::kind).doesNotContain(MessageKind.APPLICATION);
    }

    @Test
    void theFragmentsOfTheOriginalAndOfTheCopyDoNotMix() {
        UUID handle = openDialog();
        Runnable goOnFromCopy = near.copyStore();
        far.heard.clear();
        near.tap = packet -> List.of();
        near.session.resume(handle).send("Text", filled('o'));
        await().until(() -> far.heard.size() > 2);
        goOnFromCopy.run();
        near.tap = List::of;

        near.session.resume(handle).send("Text", filled('c'));

        assertThat(Arrays.mismatch(far.next().body(), filled('c'))).isEqualTo(-1);
    }

    private UUID openDialog() {
        Dialog client = client();
        server(client);
        return client.handle();
    }

    private static void sendTogether(LoopbackBroker site, UUID handle, String... texts) {
        site.session.begin();
        send(site.session.resume(handle), texts);
        site.session.commit();
    }

    private static void sendAcknowledged(LoopbackBroker site, UUID handle, String... texts) {
        sendTogether(site, handle, texts);
        await().until(() -> site.inTransmission().isEmpty());
    }

    private static void assertFailsAndKeeps(LoopbackBroker site, String... texts) {
        await().until(() -> !site.waiting().isEmpty() || site.inTransmission().isEmpty());
        assertThat(unacknowledged(site)).containsExactly(texts);
        DialogError error = site.next().error().orElseThrow();
        assertThat(error.code()).isEqualTo(-8462);
        assertThat(error.description()).contains("a copy of its store");
    }

    private static List<String> unacknowledged(LoopbackBroker site) {
        return site.inTransmission().stream().map(MessageInfo::text).toList();
    }

    private static byte[] filled(char letter) {
        byte[] body = new byte[LARGE];
        Arrays.fill(body, (byte) letter);
        return body;
    }
}
