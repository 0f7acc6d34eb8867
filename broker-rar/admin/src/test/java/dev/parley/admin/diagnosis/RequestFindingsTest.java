package dev.parley.admin.diagnosis;

import static dev.parley.admin.diagnosis.DiagnosedBroker.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.admin.diagnosis.DiagnosedBroker.On;
import dev.parley.admin.diagnosis.DiagnosedBroker.Outcome;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.admin.diagnosis.Finding.Severity;
import dev.parley.admin.metrics.Metrics;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Why requests from SQL wait. */
@Timeout(90)
class RequestFindingsTest {

    private DiagnosedBroker site;

    @BeforeEach
    void open(@TempDir Path directory) {
        site = new DiagnosedBroker(On.POSTGRES, directory);
    }

    @AfterEach
    void close() {
        site.close();
    }

    @Test
    void theCommandLineReportsThatNoBrokerRunsAndAppliesNothing() throws SQLException {
        site.broker.close();
        site.sql("SELECT parley.post('Server', 'old'), parley.post('Server', 'new')");
        assertThat(site.cli("diagnose").out()).isEqualTo("No findings.\n");

        site.sql("UPDATE parley.post_request SET made_at = now() - interval '3 hours' WHERE body = 'old'");
        Outcome outcome = site.cli("diagnose");

        assertThat(outcome.status()).isOne();
        assertThat(outcome.out())
                .contains(
                        "ERROR REQUESTS_WAITING: the requests from SQL",
                        "2 wait, the oldest for 3 hours.",
                        "a post to service 'Server'",
                        "No broker is running",
                        "Remedy: Start the server");
        site.open();
        assertThat(site.next("ServerQueue").text()).isEqualTo("old");
        assertThat(site.findings(Kind.REQUESTS_WAITING)).isEmpty();
    }

    @Test
    void neitherANodeThatWasKilledNorALockThatHasEndedCounts() throws SQLException {
        Dialog once = site.send("Server", "from Java");
        site.broker.close();
        site.sql("SELECT parley.send('" + once.handle() + "', 'DEFAULT', 'from SQL')");
        site.sql("""
                WITH node AS (INSERT INTO parley.running_node VALUES (gen_random_uuid(), '1/1@elsewhere') RETURNING id)
                INSERT INTO parley.broker_lease SELECT id, id, 1000 * extract(epoch FROM now() + interval '60 s') FROM node""");
        assertThat(site.cli("diagnose", "--patience=0s").out())
                .contains("WARNING REQUESTS_WAITING", "A broker is running.", "in the log");

        site.sql("UPDATE parley.broker_lease SET expires_at = expires_at - 30000");

        assertThat(site.cli("diagnose", "--patience=0s").out()).contains("No broker is running");
    }

    @Test
    void aGroupThatAnotherNodeHoldsIsNamed() throws SQLException {
        Dialog dialog = site.send("Server");
        site.session.begin();
        dialog.send("DEFAULT", "from Java");
        site.sql("SELECT parley.send('" + dialog.handle() + "', 'DEFAULT', 'from SQL')");

        assertThat(site.cli("diagnose", "--patience=0s").out())
                .contains(
                        "WARNING REQUESTS_WAITING",
                        "for dialog " + dialog.handle() + " of service 'Client'",
                        "holds its conversation group " + dialog.groupId(),
                        "WARNING LOCK_HELD");
        assertThat(new Metrics(site.broker.engine().inspector()).prometheus())
                .contains("parley_requests_waiting{source=\"sql\"} 1.0");

        site.session.commit();
        await().until(() -> site.findings(Kind.REQUESTS_WAITING).isEmpty());
    }

    @Test
    void aFailureIsShownUntilItIsMended() throws SQLException {
        site.sql("ALTER TABLE parley.message ADD CONSTRAINT too_strict CHECK (body <> 'refused')");
        site.sql("SELECT parley.post('Server', 'refused')");

        Finding finding = site.finding(Kind.REQUESTS_WAITING, "Applying some of them fails");

        assertThat(finding.severity()).isEqualTo(Severity.ERROR);
        assertThat(finding.detail().orElseThrow()).contains("service 'Server'", "too_strict");
        site.sql("ALTER TABLE parley.message DROP CONSTRAINT too_strict");
        assertThat(site.next("ServerQueue").text()).isEqualTo("refused");

        Dialog held = site.send("Server");
        site.session.begin();
        held.send("DEFAULT", "from Java");
        site.sql("SELECT parley.end_conversation('" + held.handle() + "')");
        assertThat(site.finding(Kind.REQUESTS_WAITING, "holds its conversation group")
                        .detail())
                .isEmpty();
    }
}
