package dev.parley.adapter.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.adapter.ParleyResourceAdapter;
import dev.parley.adapter.logging.LogEntries;
import dev.parley.engine.provider.NodeIdentity;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ResourceAdapterInternalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Isolated("It sets the server's directory")
class ServerHostTest {
    private static final String LIBERTY = "server.output.dir";
    private static final String PAYARA = "com.sun.aas.instanceRoot";

    private final FakeServer server = new FakeServer();
    private final ParleyResourceAdapter adapter = new ParleyResourceAdapter();

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        adapter.stop();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {LIBERTY, PAYARA})
    void anotherServerGetsAStoreInItsDirectoryAndNoWarning(String property) throws ResourceException {
        server.property(property, directory);
        try (LogEntries log = new LogEntries("dev.parley")) {
            adapter.start(FakeServer.bootstrap());

            assertThat(directory.resolve("parley")).isNotEmptyDirectory();
            assertThat(log.all())
                    .isNotEmpty()
                    .allMatch(entry -> entry.getLevel().equals(Level.INFO))
                    .noneMatch(entry -> entry.getMessage().contains("WildFly"));
        }
    }

    @Test
    void aDirectoryThatTheServerDeletesAtItsEndGetsNoStore() {
        server.property(PAYARA, directory.resolve("payaramicro-rt123tmp"));

        assertThatThrownBy(() -> adapter.start(FakeServer.bootstrap())).hasMessageContaining("'store' is not set");
    }

    @ParameterizedTest
    @ValueSource(strings = {LIBERTY, PAYARA, "an.unknown.server"})
    void theSharedDatasourceIsRefusedOutsideWildFly(String property) {
        server.property(property, directory);
        adapter.setDatasource("jdbc/Shop");

        assertThatThrownBy(() -> adapter.start(FakeServer.bootstrap()))
                .isInstanceOf(ResourceAdapterInternalException.class)
                .hasMessageContainingAll("a crash could commit a message without", "Only WildFly", "Set 'store'");
    }

    @Test
    void anotherServerIsKnownByItsDirectory() throws IOException {
        NodeIdentity first = nodeIn("first");

        assertThat(nodeIn("first")).isEqualTo(first);
        assertThat(nodeIn("second").name()).isNotEqualTo(first.name());
    }

    private NodeIdentity nodeIn(String name) throws IOException {
        server.property(LIBERTY, Files.createDirectories(directory.resolve(name)));
        return new ServerHost(Runnable::run, null, Optional.empty()).node();
    }
}
