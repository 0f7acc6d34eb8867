package dev.parley.engine.dialog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.testing.broker.BrokerTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TransmissionTest extends BrokerTest {

    @Test
    void messagesForAnUnknownServiceWaitWithAReasonAndGoOnInOrder() {
        Dialog client = send(talk(session).to("server").begin(), "a", "b");
        assertThat(client.transmissionStatus().orElseThrow())
                .contains("'server' does not exist", "'Server' differs only in case");
        restart();

        execute("CREATE SERVICE [server] ON QUEUE ServerQueue (Talk)");
        Dialog resumed = send(session.resume(client.handle()), "c");

        assertThat(take(3)).containsExactly("a", "b", "c");
        assertThat(resumed.transmissionStatus()).isEmpty();
    }

    @Test
    void aLongBacklogForADisabledQueueGoesOnInOrderAndEndsLast() {
        String[] texts = IntStream.range(0, 1300).mapToObj(String::valueOf).toArray(String[]::new);
        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        session.begin();
        Dialog client = client(texts);
        session.commit();
        client.end();
        assertThat(client.state()).isEqualTo(DialogState.DISCONNECTED_OUTBOUND);
        assertThat(client.transmissionStatus().orElseThrow())
                .contains("ALTER QUEUE [dbo].[ServerQueue] WITH STATUS = ON");
        assertRefused(8427, client::end);
        assertRefused(8429, () -> send(client, "x"));
        assertRefused(8438, () -> client.moveTo(UUID.randomUUID()));

        execute("ALTER QUEUE ServerQueue WITH STATUS = ON");

        assertThat(take(1301)).startsWith(texts).endsWith("END_DIALOG");
        assertGone(client);
    }

    @Test
    void anUnrelatedChangeLeavesMessagesWaitingForTheRightOne() {
        Dialog waiting = send(talk(session).to("Later").begin(), "late");
        send(talk(session).to("Sooner").begin(), "soon");

        execute("CREATE SERVICE Sooner ON QUEUE ServerQueue (Talk)");
        assertThat(take(1)).containsExactly("soon");
        assertThat(waiting.transmissionStatus()).isPresent();
        execute("CREATE SERVICE Later ON QUEUE ServerQueue (Talk)");

        assertThat(take(1)).containsExactly("late");
    }

    @Test
    void aWaitingMessageIsCheckedWhenItArrives() {
        send(talk(session).to("Later").begin(), "a");

        execute("CREATE SERVICE Later ON QUEUE ServerQueue");

        assertThat(next("ClientQueue").error().orElseThrow().code()).isEqualTo(-8408);
    }

    @Test
    void anErrorReplacesWhatStillWaitsButNotWhatHasArrived() {
        Dialog client = client("arrived");
        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        send(client, "waits", "waits too");
        client.endWithError(7, "no");

        execute("ALTER QUEUE ServerQueue WITH STATUS = ON");

        await().until(() -> client.state() == DialogState.CLOSED);
        assertThat(receive("ServerQueue")).containsExactly("ERROR 7", "arrived");
    }

    @Test
    void anErrorBeforeAnythingHasArrivedTellsNobody() {
        Dialog client = send(talk(session).to("Later").begin(), "a");

        client.endWithError(7, "no");

        assertGone(client);
    }

    @Test
    void waitingMessagesStopWhenTheFarSideEnds() {
        Dialog client = client();
        Dialog server = server(client);
        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        send(client, "never");

        server.end();
        execute("ALTER QUEUE ServerQueue WITH STATUS = ON");

        assertThat(client.transmissionStatus().orElseThrow()).contains("DISCONNECTED_INBOUND");
        assertThat(receiveSoon("ClientQueue")).containsExactly("END_DIALOG");
        client.end();
        assertGone(client, server);
    }

    @Test
    void bothSidesEndingBehindDisabledQueuesLeavesNothing() {
        Dialog client = client();
        Dialog server = server(client);
        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF ALTER QUEUE ClientQueue WITH STATUS = OFF");
        client.end();
        server.end();

        execute("ALTER QUEUE ServerQueue WITH STATUS = ON ALTER QUEUE ClientQueue WITH STATUS = ON");

        await().until(() -> client.state() == DialogState.CLOSED && server.state() == DialogState.CLOSED);
        assertThat(receive("ServerQueue")).isEmpty();
        assertThat(receive("ClientQueue")).isEmpty();
    }

    @Test
    void anEndedDialogThatExpiresUndeliveredGoesWithAWarning() {
        Dialog client =
                send(talk(session).to("Never").lifetime(Duration.ofMinutes(1)).begin(), "a");
        client.end();

        advance(Duration.ofMinutes(1));

        await().until(() -> logged().anyMatch(line -> line.contains(client.handle() + " to 'Never'")));
        await().untilAsserted(() -> assertGone(client));
    }

    @Test
    void messagesFollowAServiceThatAScriptMoves() throws IOException {
        Dialog client = client("a");
        String script = "CREATE QUEUE Old; CREATE QUEUE New; CREATE SERVICE Mover ON QUEUE %s (Talk)";
        Path file = directory.resolve("mover.sql");
        broker.definitions().apply(Files.writeString(file, script.formatted("Old")));
        Dialog moving = send(talk(session).relatedTo(client).to("Mover").begin(), "before");

        broker.definitions().apply(Files.writeString(file, script.formatted("New")));
        send(moving, "after");

        assertThat(receive("Old")).isEmpty();
        assertThat(receive("New")).containsExactly("before", "after");
    }

    private List<String> take(int count) {
        List<String> taken = new ArrayList<>();
        await().until(() -> {
            taken.addAll(receive("ServerQueue"));
            return taken.size() >= count;
        });
        return taken;
    }
}
