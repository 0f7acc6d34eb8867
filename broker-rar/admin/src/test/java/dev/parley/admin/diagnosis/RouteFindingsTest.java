package dev.parley.admin.diagnosis;

import static dev.parley.admin.diagnosis.DiagnosedBroker.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.parley.admin.diagnosis.DiagnosedBroker.On;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.admin.diagnosis.Finding.Severity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RouteFindingsTest extends DiagnosisTest {

    @ParameterizedTest
    @EnumSource
    void aNameInTheWrongCaseIsFoundBehindManyOlderDialogs(On on) throws Exception {
        DiagnosedBroker diagnosed = open(on);
        diagnosed.session.begin();
        IntStream.range(0, 250).forEach(number -> diagnosed.send("Nowhere", "lost"));
        diagnosed.session.commit();
        diagnosed.advance(Duration.ofHours(1));
        diagnosed.send("server", "order");

        assertThat(diagnosed.findings())
                .extracting(Finding::kind, Finding::object)
                .containsExactly(tuple(Kind.NO_ROUTE, "service 'Nowhere'"), tuple(Kind.WRONG_CASE, "service 'server'"));
        diagnosed.applyRemedy(diagnosed.finding(Kind.WRONG_CASE, "'Server' differs only in case"));

        assertThat(diagnosed.next("ServerQueue").text()).isEqualTo("order");
    }

    @Test
    void aNameWhoseAccentIsWrittenOtherwiseIsFoundLikeOneInTheWrongCase() throws Exception {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        diagnosed.run("CREATE SERVICE [Caf\u00E9] ON QUEUE ServerQueue ([DEFAULT]);"
                + " CREATE ROUTE Far WITH SERVICE_NAME = N'Se\u00F1or', ADDRESS = 'TCP://127.0.0.1:1'");
        diagnosed.send("Cafe\u0301", "order");
        diagnosed.send("Sen\u0303or", "order");

        diagnosed.finding(Kind.WRONG_CASE, "which has U+00F1 where the given name has U+006E U+0303");
        diagnosed.applyRemedy(diagnosed.finding(Kind.WRONG_CASE, "has U+00E9 where the given name has U+0065 U+0301"));
        assertThat(diagnosed.next("ServerQueue").text()).isEqualTo("order");
    }

    @Test
    void aLocalRouteThatIsMissingOrHasExpiredIsPutBack() throws Exception {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        diagnosed.run("DROP ROUTE AutoCreatedLocal");
        diagnosed.send("Server", "first");
        diagnosed.applyRemedy(diagnosed.finding(Kind.NO_ROUTE, "No route matches"));
        assertThat(diagnosed.next("ServerQueue").text()).isEqualTo("first");

        diagnosed.run("ALTER ROUTE Route1 WITH LIFETIME = 10");
        diagnosed.advance(Duration.ofSeconds(11));
        diagnosed.send("Server", "second");
        diagnosed.applyRemedy(diagnosed.finding(Kind.NO_ROUTE, "expired"));
        assertThat(diagnosed.next("ServerQueue").text()).isEqualTo("second");
    }

    @Test
    void aNameCannotPassForALineOfTheReport() {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        diagnosed.send("Far\n  Remedy: none", "order");

        assertThat(diagnosed.cli("diagnose").out())
                .startsWith("ERROR NO_ROUTE: service 'Far   Remedy: none'\n")
                .hasLineCount(3);
    }

    @Test
    void aPathIsCheckedBeforeAnythingIsSent() throws Exception {
        DiagnosedBroker diagnosed = open(On.SQLITE);
        diagnosed.run("CREATE CONTRACT [It]]s] ([DEFAULT] SENT BY ANY)");
        Diagnosis diagnosis = new Diagnosis(diagnosed.broker.engine().inspector());

        assertThat(diagnosed
                        .cli("diagnose", "--from", "Client", "--to", "Server")
                        .status())
                .isZero();
        assertThat(diagnosed
                        .cli("diagnose", "--from", "Client", "--to", "Server", "--contract", "Other")
                        .out())
                .startsWith("ERROR NOT_DEFINED: contract 'Other'");
        assertThat(diagnosed.cli("diagnose", "--to", "Server").status()).isEqualTo(2);
        assertThat(diagnosis.path("client", "SERVER", "default"))
                .extracting(Finding::kind)
                .containsExactly(Kind.WRONG_CASE, Kind.WRONG_CASE, Kind.WRONG_CASE);
        diagnosed.applyRemedy(diagnosis.path("Client", "Server", "It]s").get(0));
        assertThat(diagnosis.path("Client", "Server", "It]s")).isEmpty();
    }

    @Test
    void theWayToAnotherBrokerIsClearedStepByStep() throws Exception {
        DiagnosedBroker near = open(On.SQLITE);
        DiagnosedBroker far = open(On.SQLITE);
        int port = freePort();
        far.run("CREATE SERVICE Far ON QUEUE ServerQueue ([DEFAULT]); GRANT SEND ON SERVICE::Far TO public");
        near.run("CREATE ROUTE Typo WITH SERVICE_NAME = 'far', ADDRESS = 'TCP://127.0.0.1:" + port + "'");
        near.run(endpoint("STOPPED", freePort()) + "; GRANT CONNECT ON ENDPOINT::Door TO public");
        near.send("Far", "order");

        near.applyRemedy(near.finding(Kind.WRONG_CASE, "route [Typo]"));
        near.applyRemedy(near.finding(Kind.ENDPOINT_DOWN, "STOPPED"));
        near.finding(Kind.PEER_UNAVAILABLE, "127.0.0.1:" + port);
        assertThat(new Diagnosis(near.broker.engine().inspector()).path("Client", "Far", "DEFAULT"))
                .extracting(Finding::severity, Finding::kind)
                .containsExactly(
                        tuple(Severity.ERROR, Kind.PEER_UNAVAILABLE),
                        tuple(Severity.WARNING, Kind.CERTIFICATE_UNUSABLE));
        try (ServerSocket squatter = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            far.run(endpoint("STARTED", port));
            far.finding(Kind.ENDPOINT_DOWN, String.valueOf(port));
        }
        near.finding(Kind.PERMISSION_MISSING, "CONNECT");
        far.applyRemedy(far.finding(Kind.PERMISSION_MISSING, "127.0.0.1"));

        assertThat(far.next("ServerQueue").text()).isEqualTo("order");
        await().until(() -> near.findings().isEmpty() && far.findings().isEmpty());
    }

    @Test
    void aCertificateIsMissingThenInactiveThenNearItsEnd() throws Exception {
        DiagnosedBroker near = open(On.SQLITE);
        DiagnosedBroker far = open(On.SQLITE);
        int port = freePort();
        Path file = directory.resolve("far.cer");
        far.run(endpoint("STARTED", port) + """
                ; GRANT CONNECT ON ENDPOINT::Door TO public;
                CREATE SERVICE Far ON QUEUE ServerQueue ([DEFAULT]); GRANT SEND ON SERVICE::Far TO public;
                CREATE MASTER KEY; CREATE CERTIFICATE Own WITH SUBJECT = 'Far'; BACKUP CERTIFICATE Own TO FILE = '%s'""".formatted(file));
        near.run(endpoint("STARTED", freePort()) + """
                ; GRANT CONNECT ON ENDPOINT::Door TO public;
                CREATE ROUTE ToFar WITH SERVICE_NAME = 'Far', ADDRESS = 'TCP://127.0.0.1:%d';
                CREATE MASTER KEY; CREATE USER Them WITHOUT LOGIN;
                CREATE REMOTE SERVICE BINDING Far TO SERVICE 'Far' WITH USER = Them, ANONYMOUS = ON""".formatted(port));
        near.session.dialog().from("Client").to("Far").begin().send("DEFAULT", "secret");

        near.finding(Kind.CERTIFICATE_UNUSABLE, "no usable certificate");
        near.run("CREATE CERTIFICATE Theirs AUTHORIZATION Them FROM FILE = '" + file
                + "' ACTIVE FOR BEGIN_DIALOG = OFF");
        near.applyRemedy(near.finding(Kind.CERTIFICATE_UNUSABLE, "is inactive"));
        assertThat(far.next("ServerQueue").text()).isEqualTo("secret");
        await().until(() -> near.findings().isEmpty()
                && near.broker.engine().views().transmissionQueue().stream()
                        .findAny()
                        .isEmpty());
        assertThat(new Diagnosis(near.broker.engine().inspector()).path("Client", "Far", "DEFAULT"))
                .isEmpty();

        near.advance(Duration.ofDays(350));
        assertThat(near.finding(Kind.CERTIFICATE_EXPIRING, "It expires at").object())
                .isEqualTo("certificate [Theirs]");
        near.run("CREATE CERTIFICATE Next AUTHORIZATION Them WITH SUBJECT = 'Far'");
        assertThat(near.findings()).isEmpty();
    }

    private static String endpoint(String state, int port) {
        return "CREATE ENDPOINT Door STATE = %s AS TCP (LISTENER_PORT = %d, LISTENER_IP = (127.0.0.1)) FOR SERVICE_BROKER (ENCRYPTION = DISABLED)"
                .formatted(state, port);
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }
}
