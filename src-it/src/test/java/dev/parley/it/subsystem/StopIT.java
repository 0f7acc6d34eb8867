package dev.parley.it.subsystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Build;
import dev.parley.it.server.Datasource;
import dev.parley.it.server.Installation;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A server that stops in good order closes the broker before the datasource that it shares. */
class StopIT {
    private static final String RUNNING = "SELECT id FROM parley.running_node";

    @Test
    void aReloadAndAShutdownOfTheSubsystemAreNoCrash() {
        try (WildFly server = Installation.server("stop")) {
            Installation.run(server, "install");
            assertStopsCleanly(server);
        }
    }

    @Test
    @Tag("stress")
    void aReloadAndAShutdownOfTheArchiveAreNoCrash() {
        try (WildFly server = new WildFly("stop-archive").copyIn(Build.rar())) {
            assertStopsCleanly(server);
        }
    }

    private static void assertStopsCleanly(WildFly server) {
        try (PostgresServer postgres = new PostgresServer()) {
            server.copyIn(Datasource.driver()).start();
            Datasource.PLAIN.add(server.management(), "ShopDS", postgres.url(), Map.of());
            server.cli("/system-property=parley.datasource:add(value=java:/ShopDS)\nreload");
            awaitOpening(server, 1);

            server.cli("reload");
            awaitOpening(server, 2);
            assertThat(postgres.query(RUNNING)).hasSize(1);
            server.stop();

            assertThat(postgres.query(RUNNING)).isEmpty();
            assertThat(postgres.query("SELECT id FROM parley.unclean_stop")).isEmpty();
            assertThat(server.log()).doesNotContain("stops before Parley", "lacks internals");
        }
    }

    private static void awaitOpening(WildFly server, int times) {
        await().atMost(WildFly.PATIENCE)
                .until(() -> server.log()
                                .lines()
                                .filter(line -> line.contains("is open on PostgreSQL"))
                                .count()
                        == times);
    }
}
