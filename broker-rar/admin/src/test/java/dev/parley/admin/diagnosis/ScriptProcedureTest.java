package dev.parley.admin.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.admin.diagnosis.DiagnosedBroker.On;
import dev.parley.admin.diagnosis.DiagnosedBroker.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The command line beside a running broker: through its socket, or as another node. */
class ScriptProcedureTest extends DiagnosisTest {
    @ParameterizedTest
    @EnumSource
    void aProcedureLeavesTheBacklogOfABusyListenerAlone(On on) throws IOException {
        DiagnosedBroker diagnosed = open(on);
        diagnosed.run(
                "ALTER QUEUE ServerQueue WITH ACTIVATION (STATUS = ON, PROCEDURE_NAME = Drain, MAX_QUEUE_READERS = 1, EXECUTE AS SELF)");
        Path script = Files.writeString(directory.resolve("drain.sql"), """
                CREATE PROCEDURE Drain AS BEGIN TRANSACTION; RECEIVE 'drained' FROM ServerQueue; COMMIT;
                GO
                DECLARE @h UNIQUEIDENTIFIER;
                BEGIN DIALOG @h FROM SERVICE Client TO SERVICE 'Server';
                SEND ON CONVERSATION @h ('own');
                WAITFOR (RECEIVE * FROM ClientQueue), TIMEOUT 1;""");
        Semaphore turns = new Semaphore(0);
        diagnosed.listen(delivery -> turns.acquireUninterruptibly());
        try {
            diagnosed.send("Server", "first");
            diagnosed.send("Server", "second");
            diagnosed.broker.engine().sweeper().sweep();

            Outcome outcome = diagnosed.cli("run", script.toString());

            assertThat(outcome.err()).contains("does not run while the queue has another reader");
            assertThat(outcome.out()).doesNotContain("drained");
        } finally {
            turns.release(2);
        }
    }
}
