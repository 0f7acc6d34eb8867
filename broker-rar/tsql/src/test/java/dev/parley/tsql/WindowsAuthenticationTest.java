package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.catalog.Definitions;
import dev.parley.tsql.deploy.DefinitionScript;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.syntax.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsAuthenticationTest extends TestSession {
    private static final String START =
            "CREATE ENDPOINT e AS TCP (LISTENER_PORT = 4022, LISTENER_IP = (127.0.0.1)) FOR SERVICE_BROKER ";
    private static final String ENDPOINT = START + "(AUTHENTICATION = %s) ";
    private static final String ENCRYPTION = "SELECT encryption_algorithm_desc FROM sys.service_broker_endpoints";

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

    @ParameterizedTest
    @ValueSource(strings = {"WINDOWS", "WINDOWS CERTIFICATE Own", "CERTIFICATE Own WINDOWS", "CERTIFICATE Own"})
    void aLaterStatementThatOnlyDisablesEncryptionLeavesAuthenticationOn(String authentication) {
        String create =
                "CREATE MASTER KEY CREATE CERTIFICATE Own WITH SUBJECT = 'own' " + ENDPOINT.formatted(authentication);
        String disable = "ALTER ENDPOINT e FOR SERVICE_BROKER (ENCRYPTION = DISABLED) ";

        apply(create + disable);
        assertThat(run(ENCRYPTION)).containsExactly("AES");

        assertThat(run(disable + ENCRYPTION)).containsExactly("AES");
        assertThat(notices).last().asString().contains("goes on encrypting");

        assertThat(run(disable.replace("(", "(AUTHENTICATION = CERTIFICATE Own, ") + ENCRYPTION))
                .containsExactly("NONE");
        assertThat(run("ALTER ENDPOINT e STATE = DISABLED " + ENCRYPTION)).containsExactly("NONE");
    }

    @Test
    void aDeploymentThatAddsWindowsToAClearEndpointEncrypts() {
        apply(START + "(ENCRYPTION = DISABLED)");
        assertThat(run(ENCRYPTION)).containsExactly("NONE");

        apply(ENDPOINT.formatted("WINDOWS") + "ALTER ENDPOINT e FOR SERVICE_BROKER (ENCRYPTION = DISABLED)");
        assertThat(run(ENCRYPTION)).containsExactly("AES");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "()", "(ENCRYPTION = SUPPORTED)", "(MESSAGE_FORWARDING = ENABLED)"})
    void windowsIsTheDefault(String options) {
        assertThat(run(START + options + " SELECT name FROM sys.certificates " + ENCRYPTION))
                .containsExactly("ParleyKeyFile", "AES");
        assertThat(notices).singleElement().asString().contains("asks for Windows authentication");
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

    private void apply(String script) {
        engine.catalogs()
                .change(current -> Script.apply(
                        List.of(Scripts.parse("s.sql", script)),
                        current,
                        ScriptBroker.of(engine).newDefinitionContext()));
    }
}
