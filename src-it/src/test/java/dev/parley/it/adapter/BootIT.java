package dev.parley.it.adapter;

import static dev.parley.it.adapter.Applications.descriptor;
import static dev.parley.it.adapter.Applications.printer;
import static dev.parley.it.adapter.Applications.script;
import static dev.parley.it.adapter.Archives.SCRIPT;
import static dev.parley.it.adapter.Archives.war;
import static dev.parley.it.adapter.WorkServer.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.adapter.boot.OtherPools;
import dev.parley.it.adapter.boot.PrintingListener;
import dev.parley.it.adapter.boot.UnknownQueueListener;
import dev.parley.it.server.Build;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import dev.parley.it.shop.Console;
import java.util.Map;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A server that boots with three activations of the adapter and several applications, some of them faulty. */
class BootIT {
    private static WildFly server;
    private static Console console;

    @BeforeAll
    static void boot() {
        server = new WildFly("boot").configuration("standalone.xml");
        server.copyIn(Build.rar()).start().management().makeParleyTheDefaultAdapter();
        addPool("LocalTransaction");
        addPool("NoTransaction");
        server.stop();
        console = new Console(server);
        server.copyIn(war("pools").addClass(OtherPools.class).addAsResource(script("pools"), SCRIPT))
                .copyIn(war("stray").addClass(UnknownQueueListener.class))
                .copyIn(war("bad")
                        .addClass(UnknownQueueListener.class)
                        .addAsResource(new StringAsset("CREATE QUEUE;"), SCRIPT))
                .copyIn(war("wrong")
                        .addClass(PrintingListener.class)
                        .addAsWebInfResource(descriptor("parley.rar", "many"), "jboss-ejb3.xml"))
                .copyIn(printer("door", "parley.rar").setManifest(Archives.manifest()))
                .start();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Test
    void theServersInternalsAreCheckedOnceForAllActivationsAndAllMatch() {
        String log = server.log();
        String lastBoot = log.substring(log.lastIndexOf("WFLYSRV0049"));

        assertThat(lastBoot.lines().filter(line -> line.contains("internals of WildFly")))
                .singleElement()
                .asString()
                .contains(" INFO ", "This server has all the internals");
    }

    @Test
    void furtherActivationsShareTheBrokerWithLocalTransactionsOrNone() {
        assertThat(server.log()).contains("Arrived: [local-committed, none]");
    }

    @Test
    void refusedListenersAreLoggedAndHoldUpNeitherTheBootNorTheRest() {
        patiently().untilAsserted(() -> {
            assertThat(server.log()).contains("Visited by: door");
            assertThat(server.log().lines().filter(line -> line.contains(" ERROR ")))
                    .allMatch(
                            line -> line.contains("Parley cannot serve " + UnknownQueueListener.class.getPackageName()))
                    .satisfiesExactlyInAnyOrder(
                            line -> assertThat(line).contains("MissingQueue"),
                            line -> assertThat(line).contains("bad.war/WEB-INF/classes/META-INF/parley.sql:1:13: "),
                            line -> assertThat(line).contains("'maxReaders' is 'many'"));
        });
    }

    @Test
    void aRefusedListenerDegradesHealthUntilItIsUndeployed() throws Exception {
        patiently()
                .untilAsserted(() -> assertThat(console.get("health"))
                        .contains("DEGRADED", "MissingQueue", "parley.sql:1:13: ", "'maxReaders' is 'many'"));
        assertThat(console.get("api/v1/views/findings")).contains("LISTENER_REFUSED", "deployment.stray.war");

        undeploy("stray.war");
        assertThat(console.get("health"))
                .contains("DEGRADED", "parley.sql:1:13: ")
                .doesNotContain("MissingQueue");

        undeploy("bad.war");
        undeploy("wrong.war");
        assertThat(console.get("health")).contains("\"UP\"");
    }

    private static void undeploy(String name) {
        server.management().execute("/deployment=" + name, "undeploy", Map.of());
    }

    private static void addPool(String support) {
        Management management = server.management();
        String adapter = "/subsystem=resource-adapters/resource-adapter=" + support;
        management.execute(adapter, "add", Map.of("archive", "parley.rar", "transaction-support", support));
        management.execute(
                adapter + "/connection-definitions=" + support,
                "add",
                Map.of(
                        "class-name",
                        "dev.parley.adapter.ParleyManagedConnectionFactory",
                        "jndi-name",
                        "java:/parley/" + support));
    }
}
