package dev.parley.it.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.parley.it.adapter.Archives;
import dev.parley.it.crash.app.ObservedResource;
import dev.parley.it.crash.app.Step;
import dev.parley.it.postgres.app.ControlServlet;
import dev.parley.it.postgres.app.EchoListener;
import dev.parley.it.postgres.app.FirstEchoListener;
import dev.parley.it.postgres.app.Note;
import dev.parley.it.postgres.app.Task;
import dev.parley.it.postgres.app.TaskListener;
import dev.parley.it.postgres.app.Tasks;
import dev.parley.it.server.Build;
import dev.parley.it.server.Datasource;
import dev.parley.it.server.Http;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.jboss.dmr.ModelNode;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** A WildFly whose adapter and application are deployed anew for each set of settings, which is quicker than a boot. */
final class Node implements AutoCloseable {
    static final String APPLICATION = "desk.war";
    static final String ADAPTER = "parley.rar";

    final String name;
    final WildFly server;
    final Management management;
    private int logMark;

    Node(String name) {
        this.name = name;
        server = new WildFly(name).property("jboss.node.name", name).copyIn(Datasource.driver());
        management = server.management();
    }

    static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(90));
    }

    static WebArchive application(Class<? extends EchoListener> listener, String script) {
        return Archives.war("desk", "org.jboss.jboss-transaction-spi")
                .addClasses(
                        ControlServlet.class,
                        TaskListener.class,
                        Tasks.class,
                        Task.class,
                        Note.class,
                        EchoListener.class,
                        listener)
                .addClasses(ObservedResource.class, Step.class)
                .addAsResource(ControlServlet.class.getPackage(), "persistence.xml", "META-INF/persistence.xml")
                .addAsResource(ControlServlet.class.getPackage(), script, Archives.SCRIPT);
    }

    /** Takes away all that a test has set up, and starts {@link #log()} afresh. */
    void clear() {
        undeploy();
        Stream.of(Datasource.values()).forEach(kind -> kind.removeAll(management));
        for (ModelNode property : management
                .execute("/", "read-children-names", Map.of("child-type", "system-property"))
                .asList()) {
            management.execute("/system-property=" + property.asString(), "remove", Map.of());
        }
        logMark = server.log().length();
    }

    void undeploy() {
        Stream.of(APPLICATION, ADAPTER)
                .filter(management.deployments()::containsKey)
                .forEach(management::undeploy);
    }

    void addDatasources(Datasource kind, String url) {
        kind.add(management, "ShopDS", url, Map.of());
        kind.add(management, "OtherDS", url, Map.of());
    }

    void set(Map<String, String> settings) {
        settings.forEach((setting, value) ->
                management.execute("/system-property=parley." + setting, "add", Map.of("value", value)));
    }

    void deploy() {
        management.deploy(Build.rar());
        deployApplication();
    }

    void deploy(WebArchive application) {
        management.deploy(Build.rar());
        management.deploy(application);
    }

    void deployApplication() {
        management.deploy(application(FirstEchoListener.class, "parley.sql"));
    }

    /** Shuts down in good order, and boots while the database is down. */
    void bootWithout(PostgresServer database) {
        server.stop();
        database.stop();
        try {
            server.start();
        } finally {
            database.start();
        }
    }

    void call(String order, String text) {
        Http.body(server.http().get("/desk/" + order + "?" + text));
    }

    String log() {
        return server.log().substring(logMark);
    }

    /** The log file, which has the levels below INFO too. */
    String detailedLog() {
        try {
            return new String(Files.readAllBytes(server.directory().resolve("log/server.log")), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
