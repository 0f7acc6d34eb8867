package dev.parley.admin.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.Dialog;
import dev.parley.admin.diagnosis.DiagnosedBroker.On;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.engine.inspect.MetricsSnapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SpaceFindingsTest extends DiagnosisTest {

    @ParameterizedTest
    @EnumSource
    void aQuotaInBytesIsNamedWhenItIsNearAndWhenItIsReached(On on) throws Exception {
        DiagnosedBroker diagnosed = open(on);
        diagnosed.run(
                "ALTER QUEUE ServerQueue WITH MAX_BYTES = 1050; ALTER DATABASE CURRENT SET TRANSMISSION_QUEUE (MAX_BYTES = 1050)");
        assertThat(diagnosed.cli("export").out())
                .contains(
                        "CREATE QUEUE [dbo].[ServerQueue] WITH MAX_BYTES = 1050;",
                        "ALTER DATABASE CURRENT SET TRANSMISSION_QUEUE (MAX_BYTES = 1050, MAX_MESSAGES = UNLIMITED);");
        diagnosed.run("""
                IF (SELECT sum(max_bytes) FROM sys.service_queues) = 1050
                    AND EXISTS (SELECT * FROM sys.databases WHERE transmission_max_bytes = 1050 AND transmission_max_messages IS NULL)
                CREATE QUEUE Seen""");
        diagnosed.run("DROP QUEUE Seen");

        fillAndRaise(diagnosed, diagnosed.send("Server"), "queue [dbo].[ServerQueue]");
        fillAndRaise(diagnosed, diagnosed.send("Nowhere"), "the transmission queue");
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheEmbeddedStoreSeesItsDisk(On on) throws Exception {
        DiagnosedBroker diagnosed = open(on);

        MetricsSnapshot figures =
                diagnosed.broker.engine().inspector().metrics().snapshot(Diagnosis.PATIENCE);

        if (on == On.POSTGRES) {
            assertThat(figures.disk()).isEmpty();
        } else {
            long total = Files.getFileStore(Path.of(diagnosed.store())).getTotalSpace();
            assertThat(figures.disk().orElseThrow().total()).isEqualTo(total);
            assertThat(figures.disk().orElseThrow().free()).isBetween(1L, total - 1);
        }
    }

    private static void fillAndRaise(DiagnosedBroker diagnosed, Dialog dialog, String object) throws Exception {
        send(dialog, 8);
        assertThat(diagnosed.findings(Kind.QUEUE_NEARLY_FULL)).isEmpty();
        send(dialog, 1);
        assertThat(diagnosed
                        .finding(Kind.QUEUE_NEARLY_FULL, "900 of its MAX_BYTES = 1050")
                        .object())
                .isEqualTo(object);
        assertThat(diagnosed.findings(Kind.QUEUE_FULL)).isEmpty();
        send(dialog, 1);
        assertThatThrownBy(() -> send(dialog, 1)).hasMessageContaining("is full");

        diagnosed.applyRemedy(diagnosed.finding(Kind.QUEUE_FULL, "1000 of its MAX_BYTES = 1050"));

        send(dialog, 1);
        assertThat(diagnosed.findings())
                .extracting(Finding::kind)
                .doesNotContain(Kind.QUEUE_FULL, Kind.QUEUE_NEARLY_FULL);
    }

    /** Each takes 100 bytes, with its envelope. */
    private static void send(Dialog dialog, int messages) {
        for (int i = 0; i < messages; i++) {
            dialog.send("DEFAULT", new byte[99]);
        }
    }
}
