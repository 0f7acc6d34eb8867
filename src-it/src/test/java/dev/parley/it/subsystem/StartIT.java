package dev.parley.it.subsystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Build;
import dev.parley.it.server.Installation;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What can be in the way when an installed server starts. */
class StartIT {
    @Test
    void anUnseenJournalIsRefusedALateArchiveIsPassedOverABridgeStartsAndABadStoreIsMended() throws IOException {
        try (WildFly server = Installation.server("start")) {
            new Configuration(server, "standalone-full.xml").insertAfter("</server>", """
                    <jms-bridge name="b" module="org.apache.activemq.artemis"
                            quality-of-service="AT_MOST_ONCE" failure-retry-interval="500" max-retries="1"
                            max-batch-size="1" max-batch-time="100">
                        <source connection-factory="ConnectionFactory" destination="jms/queue/ExpiryQueue"/>
                        <target connection-factory="ConnectionFactory" destination="jms/queue/DLQ"/>
                    </jms-bridge>
                    """);
            Installation.run(server, "install");
            Path journal = Files.createDirectories(server.directory().resolve("data/activemq/journal"));

            server.launch();
            server.awaitExit();
            assertThat(server.log()).contains("messages may wait in Artemis's journal " + journal);

            Files.delete(journal);
            server.copyIn(Build.rar()).start();
            assertThat(server.management().deployments()).containsOnlyKeys("parley-subsystem");
            assertThat(server.log()).contains("parley.rar is not deployed").doesNotContain("AMQ342010");
            assertThat(server.management()
                            .read("/subsystem=messaging-activemq/jms-bridge=b", "started")
                            .asBoolean())
                    .isTrue();

            Path file = Files.createFile(server.directory().resolve("file"));
            server.cli("/subsystem=parley:write-attribute(name=store,value=%s/store)\nreload".formatted(file));
            assertThat(health(server)).isEqualTo("DOWN");
            server.cli("/subsystem=parley:undefine-attribute(name=store)\nreload");
            await().atMost(WildFly.PATIENCE).until(() -> health(server).equals("UP"));
        }
    }

    private static String health(WildFly server) {
        return server.management().read("/subsystem=parley", "health").asString();
    }
}
