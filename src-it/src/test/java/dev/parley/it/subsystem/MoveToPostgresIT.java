package dev.parley.it.subsystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.it.server.Datasource;
import dev.parley.it.server.Installation;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Artemis's messages reach a Parley on PostgreSQL once and in order, even through a kill. */
@Tag("stress")
class MoveToPostgresIT {
    private final PostgresServer postgres = new PostgresServer();
    private final WildFly server = Installation.server("move-to-postgres");
    private final Backlog backlog = new Backlog(server);

    @BeforeEach
    void fillArtemis() throws IOException {
        new Configuration(server, "standalone-full.xml").insertBefore("<jms-queue name=\"ExpiryQueue\"", """
                <jms-queue name="Many" entries="queue/Many"/>
                <jms-topic name="News" entries="topic/News"/>
                """);
        server.copyIn(Backlog.application()).start();
        backlog.call("numbers/Many,5000");
        backlog.call("subscribe/UNSHARED");
        backlog.call("publish/old");
    }

    @AfterEach
    void close() {
        try (postgres) {
            server.close();
        }
    }

    @Test
    void theScriptMovesToAUrl() {
        server.stop();
        Installation.run(server, "install");

        assertMovesThroughAKill(Map.of("parley.store", postgres.url(), "parley.user", PostgresServer.USER));
    }

    @Test
    void theScriptRefusesAPlainDatasourceAndMovesToAnXaOne() {
        server.management().deploy(Datasource.driver());
        addDatasources();
        server.stop();
        Installation.run(server, "install");

        assertThatThrownBy(() -> backlog.move("-Dparley.datasource=java:/PlainDS"))
                .isInstanceOf(Management.Refused.class)
                .hasMessageContainingAll(
                        "5002 messages remain in Artemis", "java:/PlainDS is not XA", "Make it an XA datasource");

        assertMovesThroughAKill(Map.of("parley.datasource", "java:/ShopDS"));
    }

    @Test
    void aBootRefusesAPlainDatasourceAndMovesToAnXaOne() {
        server.stop();
        server.copyIn(Datasource.driver()).start();
        addDatasources();
        server.stop();
        Installation.run(server, "install");

        assertThatThrownBy(server.property("parley.datasource", "java:/PlainDS")::start)
                .hasMessageContainingAll(
                        "backlog.war=FAILED", "5002 messages remain in Artemis", "java:/PlainDS is not XA");
        server.stop();

        server.property("parley.datasource", "java:/ShopDS").start();
        server.stop();

        // Artemis is empty now, so a database that is down at boot keeps no application from starting.
        postgres.stop();
        server.start();
        postgres.start();
        assertAllHaveMoved();
    }

    private void addDatasources() {
        Datasource.PLAIN.add(server.management(), "PlainDS", postgres.url(), Map.of());
        Datasource.XA.add(server.management(), "ShopDS", postgres.url(), Map.of());
    }

    private void assertMovesThroughAKill(Map<String, String> store) {
        String[] options =
                store.entrySet().stream().map(setting -> "-D" + setting).toArray(String[]::new);
        backlog.killMove(options);
        assertThat(backlog.move(options)).contains("Artemis is empty");
        assertThat(postgres.query("SELECT gid FROM pg_prepared_xacts")).isEmpty();

        store.forEach(server::property);
        server.start();
        assertAllHaveMoved();
    }

    private void assertAllHaveMoved() {
        assertThat(backlog.receiveRuns("Many")).containsExactly("0 to 4999");
        assertThat(backlog.call("subscribe/UNSHARED")).containsExactly("old urgent", "old plain");
        assertThat(server.directory().resolve("data/parley")).doesNotExist();
    }
}
