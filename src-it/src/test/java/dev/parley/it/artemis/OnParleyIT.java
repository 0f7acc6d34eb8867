package dev.parley.it.artemis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.it.artemis.branch.CounterServlet;
import dev.parley.it.artemis.returns.ReturnListener;
import dev.parley.it.server.Installation;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jboss.dmr.ModelNode;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same applications and assertions after Parley's install, and what Parley does with the definitions that only it takes or refuses. */
class OnParleyIT extends UnchangedApplications {

    private static final String QUEUE = "<interface-name>jakarta.jms.Queue</interface-name>";
    private static final String PARLEY = "<resource-adapter>parley</resource-adapter>";

    @Override
    WildFly newServer(String name) {
        return Installation.server(name);
    }

    @Override
    void prepare(WildFly server) {
        Installation.run(server, "install");
    }

    @Test
    void aDefinitionForTheArchiveKeepsItsName() {
        ApplicationClient application = deploy(destination(QUEUE + "<class-name>dev.parley.jms.ParleyQueue</class-name>"
                        + PARLEY + "<destination-name>Unused</destination-name>" + property("name", "Requests"))
                + factory(PARLEY
                        + property("autoCreate", "false")
                        + property("lenient", "true")
                        + property("allowedClasses", "com.shop")));

        assertThat(application.get("name?queue=java:app/queue")).containsExactly("Requests");
        assertCarriesMessage(application, "queue=java:app/queue&factory=java:app/factory");
    }

    /** Artemis refuses the second application. */
    @Test
    void twoApplicationsDefineFactoriesOfTheSameNames() {
        List<String> names = List.of("java:comp/env/factory", "java:module/factory", "java:app/factory");
        String factories = names.stream().map(name -> factory(name, "")).collect(Collectors.joining());
        for (String archive : List.of("east", "west")) {
            ApplicationClient application = deploy(archive, destination(QUEUE) + factories);
            names.forEach(name -> assertCarriesMessage(application, "queue=java:app/queue&factory=" + name));
        }
    }

    @Test
    void aLongJndiNameStillGivesAQueue() {
        String name = "java:app/" + "long".repeat(40);
        ApplicationClient application =
                deploy("<jms-destination><name>" + name + "</name>" + QUEUE + "</jms-destination>");

        assertCarriesMessage(application, "queue=" + name);
    }

    @ParameterizedTest
    @CsvSource({"selector, size > 1", "last-value-queue, true"})
    void aQueueThatWouldBehaveDifferentlyIsRefused(String name, String value) {
        assertThatThrownBy(() -> deploy(destination(QUEUE + property(name, value))))
                .isInstanceOf(Management.Refused.class)
                .hasMessageContainingAll("java:app/queue in defined.war", "'" + name + "'");
    }

    @ParameterizedTest
    @CsvSource({"connectors, 'in-vm,far'", "discovery-group, far", "pre-acknowledge, true", "group-id, all"})
    void aFactoryThatWouldBehaveDifferentlyIsRefused(String name, String value) {
        assertThatThrownBy(() -> deploy(factory(property(name, value))))
                .isInstanceOf(Management.Refused.class)
                .hasMessageContainingAll("java:app/factory in defined.war", "'" + name + "'");
    }

    @Test
    void anUnknownPropertyIsRefusedOnlyIfTheDefinitionNamesParley() {
        deploy(factory(property("colour", "red")));
        assertThat(server.log()).contains("does not know the properties [colour]");

        assertThatThrownBy(() -> deploy(factory(PARLEY + property("autoCreat", "false"))))
                .hasMessageContaining("does not know the properties [autoCreat]");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8", "UTF-16", "ISO-8859-1"})
    void aFileIsReadInItsEncoding(Charset charset, @TempDir Path directory) throws IOException {
        String mark = charset.equals(UTF_8) ? "\uFEFF" : "";
        String text = mark + "<?xml version='1.0' encoding='" + charset + "'?>\r\n"
                + queueFile("Bücher", "<entry name='queue/books'/>\r\n");
        server.management().deploy(Files.writeString(directory.resolve("books-jms.xml"), text, charset));

        assertThat(new ApplicationClient(server.http(), "/north/").get("name?queue=queue/books"))
                .containsExactly("Bücher");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    a   | <entry name='queue/a'/><selector string='size = 1'/> | 'selector'
                    a.# | <entry name='queue/a'/>                              | wildcard
                    a   | <entry name='queue/letters'/>                        | queue/letters is bound already
                    a   | <entry name='java:app/a'/>                           | java:app/a is not global
                    a   | <entri name='queue/a'/>                              | entri
                    """)
    void aBadFileIsRefusedWithItsNameAndTheCause(String queue, String content, String cause) {
        WebArchive archive = ShrinkWrap.create(WebArchive.class, "bad.war")
                .addAsWebInfResource(new StringAsset(queueFile(queue, content)), "bad-jms.xml");

        assertThatThrownBy(() -> server.management().deploy(archive))
                .isInstanceOf(Management.Refused.class)
                .hasMessageContainingAll("bad-jms.xml", cause);
    }

    @Test
    void aBeanStartsOnceItsDestinationIsBound(@TempDir Path directory) throws IOException {
        Management management = server.management();
        ModelNode entries = new ModelNode();
        entries.add("java:/Returns");
        management.execute("/subsystem=parley/connection-factory=returns-ra", "add", Map.of("entries", entries));
        Path archive = directory.resolve("returns.war");
        Applications.war("returns", ReturnListener.class).as(ZipExporter.class).exportTo(archive.toFile());
        ModelNode deploy = Management.request("/deployment=returns.war", "add", Map.of("enabled", true));
        deploy.get("content").add().get("bytes").set(Files.readAllBytes(archive));
        deploy.get("operation-headers", "rollback-on-runtime-failure").set(false);
        assertThatThrownBy(() -> management.execute(deploy)).hasMessageContaining("java.jms.returns");

        management.deploy(Files.writeString(
                directory.resolve("returns-jms.xml"), queueFile("ReturnedGoods", "<entry name='jms/returns'/>")));
        new ApplicationClient(server.http(), "/north/").post("send?queue=java:/jms/returns&text=vase");

        new ApplicationClient(server.http(), "/returns/").awaitJournal("returns", "vase");
    }

    private ApplicationClient deploy(String definitions) {
        return deploy("defined", definitions);
    }

    private ApplicationClient deploy(String name, String definitions) {
        server.management()
                .deploy(ShrinkWrap.create(WebArchive.class, name + ".war")
                        .addClass(CounterServlet.class)
                        .setWebXML(new StringAsset("<web-app xmlns='https://jakarta.ee/xml/ns/jakartaee' version='6.0'>"
                                + definitions + "</web-app>")));
        return new ApplicationClient(server.http(), "/" + name + "/");
    }

    private static void assertCarriesMessage(ApplicationClient application, String query) {
        application.post("send?text=hello&" + query);
        assertThat(application.post("take?" + query)).containsExactly("hello");
    }

    private static String destination(String content) {
        return "<jms-destination><name>java:app/queue</name>" + content + "</jms-destination>";
    }

    private static String factory(String content) {
        return factory("java:app/factory", content);
    }

    private static String factory(String name, String content) {
        return "<jms-connection-factory><name>" + name + "</name>" + content + "</jms-connection-factory>";
    }

    private static String property(String name, String value) {
        return "<property><name>%s</name><value>%s</value></property>".formatted(name, value);
    }

    private static String queueFile(String name, String content) {
        return """
                <messaging-deployment xmlns='urn:jboss:messaging-activemq-deployment:1.0'>
                  <server><jms-destinations><jms-queue name='%s'>%s</jms-queue></jms-destinations></server>
                </messaging-deployment>
                """.formatted(name, content);
    }
}
