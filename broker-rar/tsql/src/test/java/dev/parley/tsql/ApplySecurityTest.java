package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.format.CatalogFormat;
import dev.parley.tsql.deploy.DefinitionScript;
import dev.parley.tsql.export.CatalogExport;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.syntax.ScriptVariables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ApplySecurityTest extends TestSession {

    private static final String GRANTS = "SELECT permission_name, state FROM sys.database_permissions WHERE class = 17";

    @Test
    void aScriptInAnyOrderAppliesOnceAndItsExportHasNoSecret() throws Exception {
        Path key = Files.write(
                files.resolve("own.key"), SampleKeys.OWN.privateKey().getEncoded());
        String script =
                """
                GRANT CONNECT ON ENDPOINT::e TO peer DENY SEND ON SERVICE::s TO public REVOKE CONNECT FROM far
                CREATE ENDPOINT e AS TCP (LISTENER_PORT = 7, LISTENER_IP = ('::1')) FOR SERVICE_BROKER (AUTHENTICATION = CERTIFICATE c)
                CREATE REMOTE SERVICE BINDING b TO SERVICE 'it''s' WITH USER = far, ANONYMOUS = ON
                CREATE ROUTE r AUTHORIZATION far WITH SERVICE_NAME = 's', BROKER_INSTANCE = 'i', LIFETIME = 60, ADDRESS = 'TCP://a:1'
                DROP ROUTE AutoCreatedLocal
                GRANT SUBSCRIBE ON TOPIC::[news.a] TO far DENY PUBLISH ON TOPIC::[News.A] TO far GRANT PUBLISH TO public
                CREATE SERVICE s AUTHORIZATION far ON QUEUE q CREATE QUEUE q
                CREATE CERTIFICATE c AUTHORIZATION far FROM %s WITH PRIVATE KEY (FILE = '%s')
                CREATE USER far FOR LOGIN peer CREATE LOGIN peer WITH PASSWORD = 'secret'
                CREATE MASTER KEY CREATE MASTER KEY""".formatted(SampleKeys.binary(SampleKeys.OWN.certificate().getEncoded()), key);
        Definitions applied = apply(script);
        String exported = new CatalogExport(applied, engine.clock().millis()).script();
        assertThat(exported)
                .contains(
                        "DROP ROUTE [AutoCreatedLocal]",
                        "LIFETIME = 60",
                        "GRANT SUBSCRIBE ON TOPIC::[news.a] TO [far]",
                        "DENY PUBLISH ON TOPIC::[News.A] TO [far]",
                        "GRANT PUBLISH TO [public]",
                        "REVOKE CONNECT FROM [far]",
                        "ALTER AUTHORIZATION ON CERTIFICATE::[c] TO [far]");
        assertThat(exported + CatalogFormat.write(applied))
                .doesNotContain(
                        "secret'",
                        "=secret",
                        Base64.getEncoder()
                                .encodeToString(SampleKeys.OWN.privateKey().getEncoded())
                                .substring(900, 920));

        ScriptVariables secrets = new ScriptVariables(
                Map.of("PASSWORD_peer", "other", "KEY_FILE_c", key.toString(), "KEY_PASSWORD_c", ""));
        DefinitionScript copy = Script.parse("copy.sql", exported, secrets);
        for (Definitions loaded : List.of(
                Scripts.apply(List.of(copy), Definitions.BUILT_IN), Scripts.execute(copy, Definitions.BUILT_IN))) {
            assertThat(new CatalogExport(loaded, 0).script().lines())
                    .containsExactlyInAnyOrderElementsOf(exported.lines().toList());
        }
        Files.delete(key);
        assertThat(apply(script)).isEqualTo(applied);
        assertThat(apply(script + " -- a new text").objects()).isEqualTo(applied.objects());
    }

    @Test
    void theHistoryDoesNotDependOnAPassword() {
        assertThat(Scripts.parse("s.sql", "CREATE LOGIN l WITH PASSWORD = 'a'").fingerprint())
                .isEqualTo(Scripts.parse("s.sql", "CREATE LOGIN l WITH PASSWORD = 'b'")
                        .fingerprint());
    }

    @Test
    void optionsThatDependOnEachOtherChangeTogetherAndAnOperatorsChangeStays() {
        String endpoint =
                "CREATE ENDPOINT e STATE = STARTED AS TCP (LISTENER_PORT = %d) FOR SERVICE_BROKER (ENCRYPTION = DISABLED)";
        apply("CREATE ROUTE r WITH SERVICE_NAME = 's', BROKER_INSTANCE = 'i', ADDRESS = 'LOCAL' "
                + endpoint.formatted(1));
        run("ALTER ENDPOINT e STATE = STOPPED");

        apply("CREATE ROUTE r WITH ADDRESS = 'TRANSPORT' " + endpoint.formatted(2));

        assertThat(
                        run(
                                "SELECT remote_service_name, address FROM sys.routes WHERE name = 'r' SELECT state_desc, port FROM sys.tcp_endpoints"))
                .containsExactly("NULL|TRANSPORT", "STOPPED|2");
    }

    @Test
    void aGrantFollowsTheScriptAndComesBackWithItsUser() {
        String objects = SERVICES + "REVOKE SEND ON SERVICE::Gone FROM nobody CREATE USER u WITHOUT LOGIN ";
        String script = objects + "GRANT SEND ON SERVICE::Server TO u";
        apply(script);
        run("DROP USER u");
        apply(script);
        assertThat(run(GRANTS)).containsExactly("SEND|G");

        run("DENY SEND ON SERVICE::Server TO u");
        apply(script + " -- a new text");
        assertThat(run(GRANTS)).containsExactly("SEND|D");
        apply(objects + "REVOKE SEND ON SERVICE::Server FROM u");
        assertThat(run(GRANTS)).isEmpty();
    }

    @Test
    void aCertificateIsNeverReplacedAndALoginFromItOwnsIt() throws Exception {
        apply("CREATE LOGIN l FROM CERTIFICATE c CREATE CERTIFICATE c FROM "
                + SampleKeys.binary(SampleKeys.OWN.certificate().getEncoded()));

        assertThat(engine.views().catalog().certificates())
                .singleElement()
                .satisfies(row -> assertThat(row.owner()).isEqualTo("l"));
        assertThatThrownBy(() -> apply("CREATE CERTIFICATE c WITH SUBJECT = 'Other'"))
                .hasMessageContaining("under another name");
    }

    @Test
    void theManualsExamplesRun() throws IOException {
        Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../../docs/reference/keys.md"))
                        + Files.readString(Path.of("../../docs/reference/routes.md"))
                        + Files.readString(Path.of("../../docs/reference/users.md")))
                .results()
                .forEach(block ->
                        run(block.group(1).replaceAll("\\$\\(\\w+\\)", "p").replace("/etc/parley", files.toString())));

        assertThat(run("SELECT name FROM sys.certificates SELECT state_desc FROM sys.endpoints"))
                .containsExactly("Shop", "STARTED");
    }

    private Definitions apply(String script) {
        return engine.catalogs()
                .change(current -> Script.apply(
                        List.of(Scripts.parse("s.sql", script)),
                        current,
                        ScriptBroker.of(engine).newDefinitionContext()))
                .definitions();
    }
}
