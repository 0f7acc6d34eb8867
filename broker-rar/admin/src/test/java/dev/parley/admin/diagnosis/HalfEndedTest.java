package dev.parley.admin.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.ReceivedMessage;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.diagnosis.DiagnosedBroker.On;
import dev.parley.admin.diagnosis.Finding.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HalfEndedTest extends DiagnosisTest {

    @ParameterizedTest
    @EnumSource
    void aLeakIsEndedButNotADialogWithAMessageLeft(On on) throws Exception {
        DiagnosedBroker diagnosed = open(on);
        abandon(diagnosed, HalfEndedDialogChecks.LEAK_THRESHOLD);
        diagnosed.session.begin();
        int received = 0;
        while (received < HalfEndedDialogChecks.LEAK_THRESHOLD) {
            received += diagnosed.session.receive("ServerQueue").messages().isEmpty() ? 0 : 1;
        }
        diagnosed.session.commit();
        diagnosed.send("Server", "unread").end();
        assertThat(diagnosed.findings()).as("they are young").isEmpty();

        Finding finding = diagnosed.finding(Kind.HALF_ENDED_DIALOGS, "At least 100");
        assertThat(summaryOf(diagnosed
                        .cli("end-dialogs", "--state", "di", "--dry-run")
                        .out()))
                .startsWith("Would end 100 of 101 dialogs.\nSpared 1 ");
        diagnosed.applyRemedy(finding);
        assertThat(states(diagnosed)).hasSize(101);
        diagnosed.applyRemedyWithout("--dry-run", finding);

        assertThat(states(diagnosed)).containsExactly(DialogState.DISCONNECTED_INBOUND);
        assertThat(diagnosed.next("ServerQueue").text()).isEqualTo("unread");
    }

    @Test
    void errorsThatNobodyReadsAreALeakToo() throws Exception {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        diagnosed.session.begin();
        IntStream.range(0, HalfEndedDialogChecks.LEAK_THRESHOLD)
                .forEach(number -> diagnosed
                        .session
                        .dialog()
                        .from("Client")
                        .to("Client")
                        .begin()
                        .send("DEFAULT", "refused"));
        diagnosed.session.commit();

        Finding finding = diagnosed.finding(Kind.HALF_ENDED_DIALOGS, "Nothing reads queue [dbo].[ClientQueue]");
        assertThat(diagnosed.findings(Kind.NO_READER)).isEmpty();
        diagnosed.applyRemedy(finding);
        assertThat(diagnosed.broker.engine().views().queue("ClientQueue").stream())
                .as("the Errors are still there for an application that was only stopped")
                .hasSize(HalfEndedDialogChecks.LEAK_THRESHOLD);
        diagnosed.applyRemedyWithout("--dry-run", finding);

        assertThat(states(diagnosed)).isEmpty();
    }

    @Test
    void aBulkEndKeepsToItsServiceAndAgeAndPassesOverLocks() {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        diagnosed.send("Server", "old");
        Dialog locked = diagnosed.send("Server", "locked");
        diagnosed.advance(Duration.ofDays(2));
        Dialog young = diagnosed.send("Server", "young");
        BrokerSession holder = diagnosed.broker.session(null);
        holder.begin();
        holder.resume(locked.handle());
        BulkEnd old = diagnosed
                .broker
                .engine()
                .repairs()
                .endDialogs(Set.of(DialogState.CONVERSING))
                .olderThan(Duration.ofDays(1));
        List<Long> examined = new ArrayList<>();

        BulkEnd failing = old.ofService("Client").withError(9, "Too old");
        assertThat(failing.run(progress -> {}).spared())
                .as("its Error would overtake the unread message")
                .isOne();

        BulkEnd.Progress done = failing.discardingMessages().run(progress -> examined.add(progress.examined()));

        assertThat(List.of(done.ended(), done.locked(), done.spared())).containsExactly(1L, 1L, 0L);
        assertThat(examined).containsExactly(3L);
        ReceivedMessage error = diagnosed.next("ServerQueue");
        assertThat(error.error().orElseThrow().description()).isEqualTo("Too old");
        error.dialog().end();
        assertThat(young.state()).isEqualTo(DialogState.CONVERSING);
        assertThat(old.ofService("Server").run(progress -> {}).locked())
                .as("its far side may be sending")
                .isOne();
        holder.rollback();
        assertThat(old.ofService("Server").run(progress -> {}).spared()).isOne();
        assertThat(old.ofService("Server")
                        .discardingMessages()
                        .run(progress -> {})
                        .ended())
                .isOne();
        assertThat(diagnosed.next("ServerQueue").text()).isEqualTo("young");
    }

    @Test
    void anErrorIsLeftToAReaderThatIsAtWork() {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        assertThat(diagnosed.session.receive("ClientQueue").messages()).isEmpty();
        diagnosed.send("Server", "payment");
        diagnosed.next("ServerQueue").dialog().endWithError(7, "Declined");

        assertThat(summaryOf(diagnosed.cli("end-dialogs", "--state", "DI,ER").out()))
                .startsWith("Ended 0 of 1 dialogs.\nSpared 1 ");
        assertThat(diagnosed.next("ClientQueue").error().orElseThrow().code()).isEqualTo(7);
    }

    @Test
    void aDialogWhoseMessageWaitsForADisabledQueueIsSpared() {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        Dialog dialog = diagnosed.send("Server", "order");
        diagnosed.next("ServerQueue");
        diagnosed.run("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        dialog.send("DEFAULT", "payment");

        assertThat(summaryOf(diagnosed
                        .cli("end-dialogs", "--state", "CO", "--service", "Server")
                        .out()))
                .startsWith("Ended 0 of 1 dialogs.\nSpared 1 ");
        diagnosed.run("ALTER QUEUE ServerQueue WITH STATUS = ON");
        assertThat(diagnosed.next("ServerQueue").text()).isEqualTo("payment");
    }

    @Test
    void onlyACleanupRemovesWhatHasBeenEndedAlready() {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        diagnosed.send("Nowhere", "unsent").end();

        assertThat(diagnosed.cli("end-dialogs", "--state", "DO").err()).contains("Only a cleanup");
        assertThat(diagnosed
                        .cli("end-dialogs", "--state", "DO", "--older-than", "soon")
                        .status())
                .isEqualTo(2);
        assertThat(summaryOf(diagnosed
                        .cli("end-dialogs", "--state", "DO", "--cleanup")
                        .out()))
                .startsWith("Ended 0 of 1 dialogs.\nSpared 1 ");
        assertThat(summaryOf(diagnosed
                        .cli("end-dialogs", "--state", "DO", "--cleanup", "--discard-messages")
                        .out()))
                .isEqualTo("Ended 1 of 1 dialogs.\nDiscarded 1 messages.\n");
        assertThat(diagnosed.findings()).isEmpty();
    }

    private static void abandon(DiagnosedBroker diagnosed, int dialogs) {
        diagnosed.session.begin();
        IntStream.range(0, dialogs)
                .forEach(number -> diagnosed.send("Server", "order").end());
        diagnosed.session.commit();
    }

    private static List<DialogState> states(DiagnosedBroker diagnosed) {
        return diagnosed.broker.engine().views().endpoints().stream()
                .map(EndpointInfo::state)
                .toList();
    }

    /** A slow run prints lines of progress first. */
    private static String summaryOf(String output) {
        return output.replaceAll("(?m)^.* so far\\.\\n", "");
    }
}
