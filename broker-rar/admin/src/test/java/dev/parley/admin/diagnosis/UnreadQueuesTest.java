package dev.parley.admin.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.admin.diagnosis.DiagnosedBroker.On;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UnreadQueuesTest extends DiagnosisTest {

    @ParameterizedTest
    @EnumSource
    void messagesThatWaitLongWithNoReaderAreNamedUntilOneComes(On on) {
        DiagnosedBroker diagnosed = open(on);
        diagnosed.send("Server", "first", "second");
        diagnosed.advance(Duration.ofMinutes(4));
        assertThat(unread(diagnosed)).isEmpty();

        diagnosed.advance(Duration.ofMinutes(8));
        assertThat(unread(diagnosed))
                .singleElement()
                .asString()
                .contains("queue [dbo].[ServerQueue] has no reader", "12 minutes");

        assertThat(diagnosed.next("ServerQueue").text()).isEqualTo("first");
        assertThat(unread(diagnosed)).isEmpty();
        diagnosed.advance(Duration.ofMinutes(6));
        assertThat(unread(diagnosed)).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void aSlowReaderIsStillAReader(On on) {
        DiagnosedBroker diagnosed = open(on);
        diagnosed.send("Server", "order");
        diagnosed.session.begin();
        diagnosed.next("ServerQueue");

        diagnosed.advance(Duration.ofMinutes(12));

        assertThat(unread(diagnosed)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void deadLettersAndTheEndsOfDialogsMayWait(On on) {
        DiagnosedBroker diagnosed = open(on);
        diagnosed.run("CREATE QUEUE DLQ; CREATE SERVICE DLQ ON QUEUE DLQ ([DEFAULT])");
        diagnosed.send("DLQ", "letter");
        diagnosed.send("Server", "order");
        diagnosed.next("ServerQueue").dialog().end();

        diagnosed.advance(Duration.ofHours(1));

        assertThat(diagnosed.findings(Finding.Kind.NO_READER))
                .extracting(Finding::object)
                .containsExactlyInAnyOrder("queue [dbo].[DLQ]", "queue [dbo].[ClientQueue]");
        assertThat(unread(diagnosed)).isEmpty();
    }

    private static List<String> unread(DiagnosedBroker diagnosed) {
        return Diagnosis.unreadQueues(diagnosed.broker.engine().inspector());
    }
}
