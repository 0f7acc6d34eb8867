package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.admin.ConnectionInfo;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TransportSecurityTest extends RemoteTest {
    @Test
    void aNeighbourNeedsAnInstalledCertificateInDateAndConnectPermission() {
        for (LoopbackBroker site : List.of(near, far)) {
            site.run("""
                    CREATE MASTER KEY;
                    CREATE USER Neighbour WITHOUT LOGIN;
                    CREATE CERTIFICATE Own WITH SUBJECT = '%s';
                    BACKUP CERTIFICATE Own TO FILE = '%s';
                    REVOKE CONNECT ON ENDPOINT::Door FROM public""", site.name, site.directory.resolve("own.cer"));
        }
        String secure =
                "ALTER ENDPOINT Door FOR SERVICE_BROKER (AUTHENTICATION = CERTIFICATE Own, ENCRYPTION = REQUIRED)";
        String install = "CREATE CERTIFICATE Theirs AUTHORIZATION Neighbour FROM FILE = '%s'";
        String grant = "GRANT CONNECT ON ENDPOINT::Door TO Neighbour";
        Dialog client = client("a");
        awaitStatus(client, "CONNECT");

        near.run(secure).run(install, far.directory.resolve("own.cer")).run(grant);
        awaitStatus(client, "ENCRYPTION");
        far.run(secure);
        awaitStatus(client, "'CN=near' is not installed there");
        assertThat(far.views().connections())
                .anyMatch(link -> link.failure().orElse("").contains("'CN=near' is not installed here"));
        far.run(install, near.directory.resolve("own.cer"));
        awaitStatus(client, "lacks CONNECT permission there");
        assertThat(far.heard).isEmpty();

        far.run(grant);
        assertThat(far.take(1)).containsExactly("a");
        assertThat(far.views().connections())
                .anyMatch(link -> link.principal().equals(Optional.of("Neighbour"))
                        && link.cipher().isPresent());

        advance(Duration.ofDays(400));
        await().until(() ->
                near.views().connections().stream().noneMatch(link -> link.state() == ConnectionInfo.State.LOGGED_IN));
        awaitStatus(send(client, "b"), "expired");
        assertThat(far.waiting()).isEmpty();
    }
}
