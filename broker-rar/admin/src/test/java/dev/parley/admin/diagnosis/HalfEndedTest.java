package dev.parley.admin.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.ReceivedMessage;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.admin.diagnosis.Patient.On;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HalfEndedTest extends PatientTest {

    @ParameterizedTest
    @EnumSource
    void aLeakIsEndedButNotADialogWithAMessageLeft(On on) throws Exception {
        Patient patient = open(on);
        abandon(patient, HalfEndedDialogChecks.PILE);
        patient.session.begin();
        int received = 0;
        while (received < HalfEndedDialogChecks.PILE) {
            received += patient.session.receive("ServerQueue").messages().isEmpty() ? 0 : 1;
        }
        patient.session.commit();
        patient.send("Server", "unread").end();
        assertThat(patient.findings()).as("they are young").isEmpty();

        Finding finding = patient.finding(Kind.HALF_ENDED_DIALOGS, "At least 100");
        assertThat(patient.cli("end-dialogs", "--state", "di", "--dry-run").out())
                .startsWith("Would end 100 of 101 dialogs.\nSpared 1 ");
        assertThat(states(patient)).hasSize(101);
        patient.mend(finding);

        assertThat(states(patient)).containsExactly(DialogState.DISCONNECTED_INBOUND);
        assertThat(patient.next("ServerQueue").text()).isEqualTo("unread");
    }

    @Test
    void errorsThatNobodyReadsAreALeakToo() throws Exception {
        Patient patient = open(On.SQLITE);
        patient.session.begin();
        IntStream.range(0, HalfEndedDialogChecks.PILE)
                .forEach(number -> patient.session
                        .dialog()
                        .from("Client")
                        .to("Client")
                        .begin()
                        .send("DEFAULT", "refused"));
        patient.session.commit();

        Finding finding = patient.finding(Kind.HALF_ENDED_DIALOGS, "Nothing reads queue [dbo].[ClientQueue]");
        assertThat(patient.findings(Kind.NO_READER)).isEmpty();
        patient.mend(finding);

        assertThat(states(patient)).isEmpty();
    }

    @Test
    void aBulkEndKeepsToItsServiceAndAgeAndPassesOverLocks() {
        Patient patient = open(On.SQLITE);
        patient.send("Server", "old");
        Dialog locked = patient.send("Server", "locked");
        patient.advance(Duration.ofDays(2));
        Dialog young = patient.send("Server", "young");
        BrokerSession holder = patient.broker.session(null);
        holder.begin();
        holder.resume(locked.handle());
        BulkEnd old = patient.broker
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
        ReceivedMessage error = patient.next("ServerQueue");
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
        assertThat(patient.next("ServerQueue").text()).isEqualTo("young");
    }

    @Test
    void anErrorIsLeftToAReaderThatIsAtWork() {
        Patient patient = open(On.SQLITE);
        assertThat(patient.session.receive("ClientQueue").messages()).isEmpty();
        patient.send("Server", "payment");
        patient.next("ServerQueue").dialog().endWithError(7, "Declined");

        assertThat(patient.cli("end-dialogs", "--state", "DI,ER").out()).startsWith("Ended 0 of 1 dialogs.\nSpared 1 ");
        assertThat(patient.next("ClientQueue").error().orElseThrow().code()).isEqualTo(7);
    }

    @Test
    void aDialogWhoseMessageWaitsForADisabledQueueIsSpared() {
        Patient patient = open(On.SQLITE);
        Dialog dialog = patient.send("Server", "order");
        patient.next("ServerQueue");
        patient.run("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        dialog.send("DEFAULT", "payment");

        assertThat(patient.cli("end-dialogs", "--state", "CO", "--service", "Server")
                        .out())
                .startsWith("Ended 0 of 1 dialogs.\nSpared 1 ");
        patient.run("ALTER QUEUE ServerQueue WITH STATUS = ON");
        assertThat(patient.next("ServerQueue").text()).isEqualTo("payment");
    }

    @Test
    void onlyACleanupRemovesWhatHasBeenEndedAlready() {
        Patient patient = open(On.SQLITE);
        patient.send("Nowhere", "unsent").end();

        assertThat(patient.cli("end-dialogs", "--state", "DO").err()).contains("Only a cleanup");
        assertThat(patient.cli("end-dialogs", "--state", "DO", "--older-than", "soon")
                        .status())
                .isEqualTo(2);
        assertThat(patient.cli("end-dialogs", "--state", "DO", "--cleanup").out())
                .startsWith("Ended 0 of 1 dialogs.\nSpared 1 ");
        assertThat(patient.cli("end-dialogs", "--state", "DO", "--cleanup", "--discard-messages")
                        .out())
                .isEqualTo("Ended 1 of 1 dialogs.\nDiscarded 1 messages.\n");
        assertThat(patient.findings()).isEmpty();
    }

    private static void abandon(Patient patient, int dialogs) {
        patient.session.begin();
        IntStream.range(0, dialogs)
                .forEach(number -> patient.send("Server", "order").end());
        patient.session.commit();
    }

    private static List<DialogState> states(Patient patient) {
        return patient.broker.engine().views().endpoints().stream()
                .map(EndpointInfo::state)
                .toList();
    }
}
