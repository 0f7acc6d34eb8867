package dev.parley.it.portability;

import dev.parley.it.portability.driver.HoldingDataSource;
import dev.parley.it.server.Build;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jboss.shrinkwrap.api.asset.StringAsset;

/** Any WildFly with {@code standalone.xml}, whose listeners are on loopback. Preview's full one calls an external Artemis. */
final class WildFlyServer implements Server {
    private static final String LEDGER = "/subsystem=datasources/xa-data-source=Ledger";

    private final WildFly server;

    WildFlyServer(String name, Path home) {
        server = new WildFly(name, home).configuration("standalone.xml").fastRecovery();
    }

    @Override
    public void install(Setup setup) {
        Management management = server.environment(setup.environment()).start().management();
        management.makeParleyTheDefaultAdapter();
        management.deploy(setup.driver());
        management.batch(List.of(
                Management.request(
                        LEDGER,
                        "add",
                        Map.of(
                                "jndi-name",
                                "java:/jdbc/Ledger",
                                "driver-name",
                                setup.driver().getName(),
                                "xa-datasource-class",
                                HoldingDataSource.class.getName(),
                                "user-name",
                                PostgresServer.USER,
                                "password",
                                "unused",
                                "max-pool-size",
                                "40")),
                Management.request(
                        LEDGER + "/xa-datasource-properties=URL", "add", Map.of("value", setup.database()))));
        server.stop();
        server.copyIn(Build.rar())
                .copyIn(setup.application()
                        .addAsWebInfResource(getClass().getPackage(), "wildfly/jboss-web.xml", "jboss-web.xml")
                        .setManifest(new StringAsset("Dependencies: deployment.parley.rar services\n")))
                .start();
    }

    @Override
    public void start() {
        server.start();
    }

    @Override
    public void stop() {
        server.stop();
    }

    @Override
    public void kill() {
        server.kill();
    }

    @Override
    public int httpPort() {
        return server.http().uri("/").getPort();
    }

    @Override
    public Path store() {
        return server.directory().resolve("data/parley");
    }

    @Override
    public String log() {
        return server.log();
    }

    @Override
    public void close() {
        server.close();
    }
}
