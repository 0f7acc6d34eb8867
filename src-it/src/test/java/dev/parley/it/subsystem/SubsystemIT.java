package dev.parley.it.subsystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.it.amqp.AmqpClients;
import dev.parley.it.amqp.AmqpGuide;
import dev.parley.it.server.Build;
import dev.parley.it.server.Http;
import dev.parley.it.server.Installation;
import dev.parley.it.server.WildFly;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.SchemaFactory;
import org.jboss.dmr.ModelNode;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One server with Parley beside Artemis, set up with the manual's commands. */
class SubsystemIT {
    private static final String PARLEY = "/subsystem=parley";
    private static final String TOKEN = "a-token-of-16-characters";
    private static final Path PAGE = Build.checkout().resolve("docs/guides/subsystem.md");
    private static final Path SCHEMA =
            Build.checkout().resolve("broker-rar/wildfly/src/main/server/docs/schema/parley_1_0.xsd");

    private static WildFly server;
    private static int consolePort;

    @BeforeAll
    static void start() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            consolePort = free.getLocalPort();
        }
        server = Installation.server("subsystem");
        Installation.run(server, "install", "-Dparley.beside=true");
        server.environment(Map.of(
                        "CONSOLE_PORT",
                        String.valueOf(consolePort),
                        "SECRETS_PASSWORD",
                        "store password",
                        AmqpGuide.KEY_PASSWORD_VARIABLE,
                        AmqpGuide.KEY_PASSWORD))
                .copyIn(ShrinkWrap.create(WebArchive.class, "probe.war").addClass(ProbeServlet.class))
                .start();
        server.cli(String.join("", matches("(?ms)^```text\n(.*?)^```", Files.readString(PAGE))));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aSettingComesFromAnExpressionAndASecretFromACredentialStore() throws Exception {
        assertThat(askConsole(TOKEN)).isEqualTo(200);
        assertThat(askConsole("another-token-of-that-length")).isEqualTo(401);
        assertThat(new Configuration(server, "standalone-full.xml").text()).doesNotContain(TOKEN);
        assertThat(server.log()).doesNotContain(TOKEN, " ERROR ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev.parley.BrokerSession", "dev.parley.typed.On", "dev.parley.admin.BrokerViews"})
    void anApplicationSeesTheApi(String type) {
        assertThat(probe("class=" + type)).isEqualTo(type);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dev.parley.engine.Engine",
                "dev.parley.adapter.ParleyResourceAdapter",
                "dev.parley.admin.metrics.Metrics",
                "dev.parley.shaded.picocli.CommandLine",
                "dev.parley.wildfly.spi.JmsObjects"
            })
    void itSeesNothingElse(String type) {
        assertThat(probe("class=" + type)).isEqualTo("none");
    }

    @Test
    void artemisKeepsItsNamesAndParleysQueuesComeAndGoWithoutAReload() {
        assertThat(probe("name=java:/JmsXA")).startsWith("org.apache.activemq.");
        assertThat(probe("name=java:/jms/queue/Orders")).isEqualTo("dev.parley.jms.ParleyQueue");

        server.management()
                .execute(
                        PARLEY + "/jms-topic=Brief",
                        "add",
                        Map.of("entries", new ModelNode().setEmptyList().add("topic/Brief")));
        assertThat(probe("name=java:/topic/Brief")).isEqualTo("dev.parley.jms.ParleyTopic");
        server.management().execute(PARLEY + "/jms-topic=Brief", "remove", Map.of());
        assertThat(probe("name=java:/topic/Brief")).isEqualTo("none");
    }

    @Test
    void everySettingOfTheManualIsAnAttributeAndTheSchemaHasEachAttribute() throws Exception {
        List<String> attributes = server
                .management()
                .execute(PARLEY, "read-operation-description", Map.of("name", "add"))
                .get("request-properties")
                .keys()
                .stream()
                .toList();
        String settings = Files.readString(Build.checkout().resolve("docs/reference/settings.md"));
        List<String> named = matches("(?m)^\\| (`.*?`) \\|", settings).stream()
                .flatMap(cell -> matches("`(\\w+)`", cell).stream())
                .map(name -> name.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT))
                .map(name -> name.replaceFirst("password$|(?<=token)$", "-credential-reference")
                        .replaceFirst("^-|(?<=-)-", ""))
                .toList();

        assertThat(named).hasSizeGreaterThan(30).isSubsetOf(attributes);
        assertThat(matches("(?:attribute|element) name=\"(.*?)\"", Files.readString(SCHEMA)))
                .containsAll(attributes);
        SchemaFactory.newDefaultInstance()
                .newSchema(SCHEMA.toFile())
                .newValidator()
                .validate(new StreamSource(
                        new StringReader(new Configuration(server, "standalone-full.xml").subsystem())));
    }

    @Test
    void theInstallRefusesAServerThatIsRunning() {
        assertThatThrownBy(() -> Installation.run(server, "install"))
                .hasMessageContainingAll("Process " + server.pid(), "Stop it first");
        assertThatThrownBy(() -> server.management().execute(PARLEY, "uninstall", Map.of()))
                .hasMessageContaining("The server is running");
    }

    private static int askConsole(String token) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + consolePort + "/metrics"))
                .header("Authorization", "Bearer " + token)
                .build();
        return HttpClient.newHttpClient()
                .send(request, BodyHandlers.discarding())
                .statusCode();
    }

    private static String probe(String query) {
        return Http.body(server.http().get("/probe/?" + query));
    }

    private static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    @Nested
    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    class OverAmqp extends AmqpClients {
        OverAmqp() {
            super(SubsystemIT.server);
        }

        @Override
        protected void deploy(WebArchive application) {
            server.management().write(PARLEY, "auto-create", false);
            server.management()
                    .execute(
                            PARLEY + "/jms-queue=Questions",
                            "add",
                            Map.of("entries", new ModelNode().setEmptyList().add("queue/Questions")));
            server.management()
                    .execute(
                            PARLEY + "/jms-queue=Fragile",
                            "add",
                            Map.of(
                                    "entries",
                                    new ModelNode().setEmptyList().add("queue/Fragile"),
                                    "max-delivery-attempts",
                                    1));
            server.cli(guide.blocks("cli").get(0));
            server.management().deploy(application);
        }

        @Test
        void onlyTheQueuesThatTheSubsystemDeclaresAreCreated() {
            try (JMSContext client = connect(JMSContext.AUTO_ACKNOWLEDGE)) {
                client.createProducer().send(client.createQueue("Orders"), "declared");

                assertThat(client.createConsumer(client.createQueue("Orders"))
                                .receiveBody(String.class, WildFly.PATIENCE.toMillis()))
                        .isEqualTo("declared");
                assertThatThrownBy(() -> client.createProducer().send(client.createQueue("Odrers"), "misspelt"))
                        .isInstanceOf(InvalidDestinationRuntimeException.class)
                        .hasMessageContaining("Odrers");
            }
        }

        @Test
        void aDeclaredQueueHasItsDeclaredAttempts() throws JMSException {
            try (JMSContext client = connect(JMSContext.SESSION_TRANSACTED)) {
                client.createProducer().send(client.createQueue("Fragile"), "once");
                client.commit();
                // With the default attempts, this consumer would get the message again and keep it.
                next(client.createConsumer(client.createQueue("Fragile")));
                client.rollback();

                assertThat(next(client.createConsumer(client.createQueue("DLQ")))
                                .getBody(String.class))
                        .isEqualTo("once");
                client.commit();
            }
        }

        /** It comes last, as the port then takes only TLS. */
        @Test
        @Order(Integer.MAX_VALUE)
        void theGuidesClientsConnectOverTls() throws Exception {
            Files.copy(guide.makeCertificate(), server.directory().resolve("configuration/broker.p12"));
            server.cli(guide.blocks("cli").get(1));

            guide.assertJavaClientIsGreeted(true);
            guide.assertPythonClientIsGreeted(true);
            assertThat(server.log()).contains("amqps://").doesNotContain(AmqpGuide.KEY_PASSWORD);
        }
    }
}
