package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.catalog.Definitions;
import dev.parley.tsql.deploy.DefinitionScript;
import dev.parley.tsql.syntax.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowsAuthenticationTest extends TestSession {
    private static final String ENDPOINT =
            "CREATE ENDPOINT e AS TCP (LISTENER_PORT = 4022, LISTENER_IP = (127.0.0.1)) FOR SERVICE_BROKER (AUTHENTICATION = %s) ";

    @Test
    void theEndpointGetsACertificateAndIsNeverLeftInClearText() {
        String certificate =
                "SELECT c.name, is_active_for_begin_dialog, encryption_algorithm_desc FROM sys.service_broker_endpoints e JOIN sys.certificates c ON c.certificate_id = e.certificate_id";

        assertThat(run(ENDPOINT.formatted("WINDOWS NEGOTIATE, ENCRYPTION = DISABLED") + certificate))
                .containsExactly("ParleyKeyFile|0|AES");
        assertThat(notices).singleElement().asString().contains("asks for Windows authentication", "key file");
        assertThat(run(
                        "CREATE CERTIFICATE Own WITH SUBJECT = 'own' ALTER ENDPOINT e FOR SERVICE_BROKER (AUTHENTICATION = WINDOWS NTLM CERTIFICATE Own) "
                                + certificate))
                .containsExactly("Own|1|AES");
        assertThat(run("DROP ENDPOINT e " + ENDPOINT.formatted("CERTIFICATE Own WINDOWS, ENCRYPTION = DISABLED")
                        + certificate))
                .containsExactly("Own|1|AES");
    }

    @Test
    void aCertificateThatTheKeyFileDoesNotOpenIsRefused() throws IOException {
        Files.writeString(files.resolve("parley.key.endpoint"), "not sealed by this key file's key");

        assertThat(fails(28054, ENDPOINT.formatted("WINDOWS"))).hasMessageContaining("parley.key.endpoint");
        assertThat(run("SELECT * FROM sys.endpoints")).isEmpty();
    }

    @Test
    void onlyAnAdministratorMakesTheFiles() {
        fails(229, "CREATE USER u WITHOUT LOGIN EXECUTE AS USER = 'u' " + ENDPOINT.formatted("WINDOWS"));

        assertThat(files).isEmptyDirectory();
    }

    @Test
    void aDryRunListsTheEndpointAndItsLoginsToPortAndWritesNoFile() {
        DefinitionScript script = Scripts.parse("s.sql", ENDPOINT.formatted("WINDOWS") + """
        CREATE LOGIN [CORP\\sql] FROM WINDOWS WITH DEFAULT_DATABASE = master
        GRANT CONNECT ON ENDPOINT::e TO [CORP\\sql]""");

        Definitions applied = Scripts.apply(List.of(script), Definitions.BUILT_IN);

        assertThat(script.toPort())
                .map(Notice::text)
                .satisfiesExactly(
                        text -> assertThat(text).startsWith("Endpoint [e] asks for Windows authentication"),
                        text -> assertThat(text).startsWith("Login [CORP\\sql] is FROM WINDOWS"));
        assertThat(Scripts.apply(List.of(script), applied)).isEqualTo(applied);
        assertThat(Path.of("target", "no.key.endpoint")).doesNotExist();
    }
}
