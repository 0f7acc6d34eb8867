package dev.parley.it.adapter;

import static org.awaitility.Awaitility.await;

import dev.parley.it.adapter.work.Rows;
import dev.parley.it.adapter.work.WorkApplication;
import dev.parley.it.adapter.work.WorkResource;
import dev.parley.it.server.Build;
import dev.parley.it.server.Http;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.JavaArchive;

/** A running WildFly with the adapter as it ships, and an XA datasource on a PostgreSQL of its own. */
final class WorkServer implements AutoCloseable {
    private static final String DRIVER = "postgresql.jar";

    final PostgresServer postgres = new PostgresServer();
    final WildFly server;

    WorkServer(WildFly server) {
        this.server = server;
    }

    void start() {
        postgres.execute(Rows.TABLE);
        JavaArchive driver = ShrinkWrap.create(JavaArchive.class, DRIVER)
                .merge(ShrinkWrap.createFromZipFile(JavaArchive.class, Archives.jarOf(org.postgresql.Driver.class)));
        server.copyIn(driver).start();
        String source = "/subsystem=datasources/xa-data-source=Work";
        Map<String, String> attributes = Map.of(
                "jndi-name", Rows.DATASOURCE,
                "driver-name", DRIVER,
                "xa-datasource-class", "org.postgresql.xa.PGXADataSource",
                "user-name", PostgresServer.USER,
                "password", "unused",
                "validate-on-match", "true",
                "check-valid-connection-sql", "SELECT 1");
        server.management()
                .batch(List.of(
                        Management.request(source, "add", attributes),
                        Management.request(
                                source + "/xa-datasource-properties=URL", "add", Map.of("value", postgres.url()))));
        server.management().deploy(Build.rar());
    }

    /** Deploys the application with these classes besides those that it always has. */
    void deploy(Class<?>... beans) {
        server.management()
                .deploy(Archives.war("work")
                        .addClasses(WorkApplication.class, WorkResource.class, Rows.class)
                        .addClasses(beans)
                        .addAsResource(Rows.class.getPackage(), "parley.sql", Archives.SCRIPT));
    }

    String call(String path) {
        return Http.body(server.http().get("/work/" + path));
    }

    int rows(String run) {
        return postgres.query("SELECT id FROM work WHERE run = '" + run + "'").size();
    }

    static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(60));
    }

    @Override
    public void close() {
        try (postgres) {
            server.close();
        }
    }
}
