package dev.parley.it.subsystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.it.adapter.Archives;
import dev.parley.it.server.Installation;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.junit.jupiter.api.Test;

/** What the scripts do to the configuration of a server, which is never started here. */
class InstallIT {
    private static final String FIRST_QUEUE = "<jms-queue name=\"ExpiryQueue\"";

    private final WildFly server = Installation.server("install");
    private final Configuration full = new Configuration(server, "standalone-full.xml");

    @Test
    void itCarriesArtemisOverSaysWhatItLeavesCanRunTwiceAndIsUndone() throws IOException {
        full.insertBefore("<http-connector name=\"http-connector\"", """
                <address-setting name="jms.queue.orders.#" max-delivery-attempts="3" redelivery-delay="50"/>
                <address-setting name="jms.queue.orders.slow" max-delivery-attempts="-1" dead-letter-address="jms.queue.Own" expiry-address="jms.queue.Own"/>
                <address-setting name="jms.queue.*.prices" last-value-queue="true"/>
                """);
        full.insertBefore(FIRST_QUEUE, """
                <divert name="audit" address="jms.queue.orders.new" forwarding-address="jms.queue.Audit"/>
                <jms-queue name="orders.new" entries="java:/queue/New java:jboss/exported/queue/New"/>
                <jms-queue name="orders.slow" entries="${slow.name:queue/Slow}"/>
                <jms-queue name="eu.prices" entries="queue/Prices"/>
                <jms-queue name="Red" entries="queue/Red" selector="colour = 'red'"/>
                <jms-topic name="news" entries="topic/News"/>
                <jms-topic name="news.#" entries="topic/AllNews"/>
                """);
        String before = full.text();

        String report = run("install");

        assertThat(full.subsystem())
                .contains(
                        "default-provider=\"true\"",
                        "auto-create=\"false\"",
                        "redelivery-delay=\"0\"",
                        "artemis-journal=",
                        "<jms-queue name=\"orders.new\" entries=\"java:/queue/New java:jboss/exported/queue/New\""
                                + " max-delivery-attempts=\"3\" redelivery-delay=\"50\"/>",
                        "<jms-queue name=\"orders.slow\" entries=\"${slow.name:queue/Slow}\""
                                + " max-delivery-attempts=\"2147483647\" redelivery-delay=\"50\"/>",
                        "<jms-topic name=\"news\" entries=\"topic/News\"/>",
                        "entries=\"java:/ConnectionFactory\" transactional=\"false\"",
                        "entries=\"java:/JmsXA java:jboss/DefaultJMSConnectionFactory\" transactional=\"true\"")
                .doesNotContain("Prices", "Red", "AllNews", "RemoteConnectionFactory");
        assertThat(full.text()).doesNotContain("<server name=\"default\">", "parley-move");
        assertThat(report)
                .contains(
                        "Parley is the default messaging provider of standalone-full.xml.",
                        "jms-queue=eu.prices: Parley has no last-value queues.",
                        "jms-queue=Red: a queue of Parley's has no selector.",
                        "jms-topic=news.#: Parley has no wildcards.",
                        "divert=audit: Parley has no diverts",
                        "address-setting=jms.queue.orders.slow dead-letter-address",
                        "address-setting=jms.queue.orders.slow expiry-address",
                        "connection-factory=RemoteConnectionFactory");

        String installed = full.text();
        assertThat(run("install")).contains("divert=audit");
        assertThat(full.text()).isEqualTo(installed);

        Path store = Files.createDirectories(server.directory().resolve("data/parley"));
        Files.writeString(store.resolve("parley.db"), "messages");
        run("uninstall");

        assertThat(words(full.text())).containsExactlyInAnyOrderElementsOf(words(before));
        assertThat(store.resolve("parley.db")).hasContent("messages");
    }

    @Test
    void aConfigurationWithoutArtemisGetsTheUsualNamesAndIsPutBack() {
        Configuration plain = new Configuration(server, "standalone.xml");
        String before = plain.text();
        String untouched = full.text();

        run("install", "-Dparley.config=standalone.xml");

        assertThat(plain.subsystem())
                .contains("java:/JmsXA", "java:/ConnectionFactory", "java:/jms/queue/DLQ")
                .doesNotContain("auto-create");
        assertThat(plain.text())
                .contains(
                        "jms-connection-factory=\"java:jboss/DefaultJMSConnectionFactory\"",
                        "resource-adapter-name=\"parley.rar\"",
                        "urn:jboss:domain:messaging-activemq");
        assertThat(full.text()).isEqualTo(untouched);

        run("uninstall", "-Dparley.config=standalone.xml");

        assertThat(plain.text()).isEqualToIgnoringWhitespace(before);
    }

    @Test
    void aFactoryForAnotherBrokerIsRefusedUnlessParleyGoesBesideArtemis() throws IOException {
        full.insertBefore("<in-vm-connector", "<remote-connector name=\"far\" socket-binding=\"mail-smtp\"/>");
        full.insertBefore(
                "<pooled-connection-factory",
                "<pooled-connection-factory name=\"far\" entries=\"java:/Far\" connectors=\"far\"/>");

        assertThatThrownBy(() -> run("install"))
                .isInstanceOf(Management.Refused.class)
                .hasMessageContainingAll("pooled-connection-factory=far connects to another broker", "beside Artemis");
        assertThat(full.subsystem()).isEmpty();

        run("install", "-Dparley.beside=true");

        assertThat(full.subsystem()).isNotEmpty().doesNotContain("default-provider", "JmsXA");
        assertThat(full.text()).contains("<server name=\"default\">", "activemq-ra.rar");
    }

    @Test
    void theSubsystemTakesTheSettingsOfAnArchiveThatItReplacesAndGivesThatBack() {
        server.copyIn(Archives.adapter().addAsManifestResource(new StringAsset("""
                <ironjacamar>
                  <config-property name="store">${jboss.server.data.dir}/orders</config-property>
                  <config-property name="Password">secret</config-property>
                  <connection-definitions><connection-definition jndi-name="java:/Own"/></connection-definitions>
                </ironjacamar>
                """), "ironjacamar.xml"));
        Path deployments = server.directory().resolve("deployments");

        assertThat(run("install")).contains("The archive's pool java:/Own").doesNotContain("secret");

        assertThat(full.subsystem())
                .contains("store=\"${jboss.server.data.dir}/orders\"", "<credential-reference clear-text=\"secret\"/>")
                .as("the archive's applications rely on queues being created")
                .doesNotContain("auto-create");
        assertThat(deployments.resolve("parley.rar.skipdeploy")).exists();

        run("uninstall");

        assertThat(deployments.resolve("parley.rar")).exists();
        assertThat(deployments.resolve("parley.rar.skipdeploy")).doesNotExist();
    }

    private String run(String script, String... options) {
        return Installation.run(server, script, options);
    }

    /** WildFly writes elements and attributes in an order of its own. */
    private static List<String> words(String xml) {
        return List.of(xml.replace("&apos;", "'").split("[\\s<>/]+"));
    }
}
