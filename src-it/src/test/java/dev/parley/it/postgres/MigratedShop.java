package dev.parley.it.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.adapter.Archives;
import dev.parley.testing.PostgresServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The shop of the migration guide, made from the guide's text. Only {@code psql} writes its orders. */
final class MigratedShop {
    private static final String GUIDE = "guides/migrating.md";
    private static final String HEADER = """
            package shop;
            import dev.parley.*; import jakarta.annotation.Resource; import jakarta.ejb.*; import java.sql.*;
            import javax.sql.DataSource; import org.jboss.ejb3.annotation.ResourceAdapter;
            """;
    private static final String BEAN_START = """
            @ResourceAdapter("parley.rar")
            @MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "%s"))
            """;

    private final PostgresServer postgres;
    private final Psql psql;
    private final List<String> committed = new ArrayList<>();
    private int lastId;

    MigratedShop(PostgresServer postgres) {
        this.postgres = postgres;
        psql = new Psql(postgres);
    }

    /** The definitions and both beans, which are compiled in {@code directory}. */
    static WebArchive application(Path directory) throws IOException {
        return Archives.war("desk")
                .addAsResource(new StringAsset(ManualCommands.block(GUIDE, "CREATE MESSAGE TYPE")), Archives.SCRIPT)
                .addAsResource(compile("Ship", "WarehouseQueue", directory).toFile(), "shop/Ship.class")
                .addAsResource(compile("Finish", "ShopQueue", directory).toFile(), "shop/Finish.class");
    }

    /** {@code shipments} has no key, so that it would keep a second shipment of an order. */
    void createTablesAndTrigger() throws IOException, InterruptedException {
        postgres.execute("GRANT CREATE ON SCHEMA public TO " + ManualCommands.USER);
        psql.run("CREATE TABLE orders (id bigint PRIMARY KEY); CREATE TABLE shipments (request text);"
                + ManualCommands.block(GUIDE, "CREATE FUNCTION"));
    }

    /** Commits single orders and many in one statement, and rolls others back, whole and to a savepoint. */
    void placeOrders() throws IOException, InterruptedException {
        psql.run(kept(1) + kept(1)
                + "BEGIN;" + insert(3) + "ROLLBACK;"
                + "BEGIN;" + kept(2) + "SAVEPOINT s;" + insert(3) + "ROLLBACK TO s;" + kept(1) + "COMMIT;"
                + kept(45));
    }

    /** What each committed order should have sent. */
    List<String> committedRequests() {
        return List.copyOf(committed);
    }

    List<String> shipments() {
        return postgres.query("SELECT request FROM shipments");
    }

    private String kept(int orders) {
        for (int id = lastId + 1; id <= lastId + orders; id++) {
            committed.add("<Order id=\"" + id + "\"/>");
        }
        return insert(orders);
    }

    private String insert(int orders) {
        lastId += orders;
        return "INSERT INTO orders SELECT generate_series(%d, %d);".formatted(lastId - orders + 1, lastId);
    }

    private static Path compile(String bean, String queue, Path directory) throws IOException {
        Path source = Files.writeString(
                directory.resolve(bean + ".java"), HEADER + ManualCommands.block(GUIDE, BEAN_START.formatted(queue)));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        String classPath = System.getProperty("java.class.path");
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-proc:none", "-cp", classPath, source.toString());
        assertThat(status).as(errors.toString(UTF_8)).isZero();
        return directory.resolve(bean + ".class");
    }
}
