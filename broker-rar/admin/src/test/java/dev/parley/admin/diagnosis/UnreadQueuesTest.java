package dev.parley.admin.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.admin.diagnosis.Patient.On;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UnreadQueuesTest extends PatientTest {

    @ParameterizedTest
    @EnumSource
    void messagesThatWaitLongWithNoReaderAreNamedUntilOneComes(On on) {
        Patient patient = open(on);
        patient.send("Server", "first", "second");
        patient.advance(Duration.ofMinutes(4));
        assertThat(unread(patient)).isEmpty();

        patient.advance(Duration.ofMinutes(8));
        assertThat(unread(patient))
                .singleElement()
                .asString()
                .contains("queue [dbo].[ServerQueue] has no reader", "12 minutes");

        assertThat(patient.next("ServerQueue").text()).isEqualTo("first");
        assertThat(unread(patient)).isEmpty();
        patient.advance(Duration.ofMinutes(6));
        assertThat(unread(patient)).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void aSlowReaderIsStillAReader(On on) {
        Patient patient = open(on);
        patient.send("Server", "order");
        patient.session.begin();
        patient.next("ServerQueue");

        patient.advance(Duration.ofMinutes(12));

        assertThat(unread(patient)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void deadLettersAndTheEndsOfDialogsMayWait(On on) {
        Patient patient = open(on);
        patient.run("CREATE QUEUE DLQ; CREATE SERVICE DLQ ON QUEUE DLQ ([DEFAULT])");
        patient.send("DLQ", "letter");
        patient.send("Server", "order");
        patient.next("ServerQueue").dialog().end();

        patient.advance(Duration.ofHours(1));

        assertThat(patient.findings(Finding.Kind.NO_READER))
                .extracting(Finding::object)
                .containsExactlyInAnyOrder("queue [dbo].[DLQ]", "queue [dbo].[ClientQueue]");
        assertThat(unread(patient)).isEmpty();
    }

    private static List<String> unread(Patient patient) {
        return Diagnosis.unreadQueues(patient.broker.engine().inspector());
    }
}
