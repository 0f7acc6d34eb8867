package dev.parley.it.subsystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Build;
import dev.parley.it.server.Datasource;
import dev.parley.it.server.Installation;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import java.util.List;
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
            List<String> first = awaitNodeOtherThan(postgres, List.of());

            server.cli("reload");
            awaitNodeOtherThan(postgres, first);
            server.stop();

            assertThat(postgres.query(RUNNING)).isEmpty();
            assertThat(postgres.query("SELECT id FROM parley.unclean_stop")).isEmpty();
            assertThat(server.log()).doesNotContain("stops before Parley", "lacks internals");
        }
    }

    private static List<String> awaitNodeOtherThan(PostgresServer postgres, List<String> known) {
        await().atMost(WildFly.PATIENCE)
                .until(() -> !postgres.query("SELECT 1 FROM pg_tables WHERE tablename = 'running_node'")
                        .isEmpty());
        return await().atMost(WildFly.PATIENCE)
                .until(() -> postgres.query(RUNNING), nodes -> !known.containsAll(nodes));
    }
}
