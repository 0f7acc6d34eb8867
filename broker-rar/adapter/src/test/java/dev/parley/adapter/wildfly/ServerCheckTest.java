package dev.parley.adapter.wildfly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerConnectionFactory;
import dev.parley.adapter.ParleyManagedConnectionFactory;
import dev.parley.adapter.ParleyResourceAdapter;
import dev.parley.adapter.server.FakeServer;
import dev.parley.admin.CatalogInfo;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.runtime.config.Settings;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterInternalException;
import jakarta.resource.spi.work.WorkManager;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The test's JVM stands for a WildFly that has none of the known internals. BootIT checks WildFly itself. */
@Isolated("It sets the server's data directory")
class ServerCheckTest {

    /** A work manager with the method that WildFly's has. */
    public interface ForgetfulWorkManager extends WorkManager {
        void setResourceAdapter(ResourceAdapter adapter);
    }

    @TempDir
    Path directory;

    private final FakeServer server = new FakeServer();

    @BeforeEach
    void poseAsWildFly() {
        server.property("jboss.server.data.dir", directory);
    }

    @AfterEach
    void stopPosing() {
        server.close();
    }

    @Test
    void eachMismatchSaysWhatWillNotWorkAndWhatToDo() {
        assertThat(ServerCheck.mismatches(
                        new StoreLocation.Directory(directory), FakeServer.workManager(WorkManager.class)))
                .satisfiesExactly(
                        line -> assertThat(line).contains("server's own recovery", "Shorten"),
                        line -> assertThat(line).contains("may abort the server's boot", "running server first"),
                        line -> assertThat(line).contains("stay in memory", "setResourceAdapter", "Restart the server"),
                        line -> assertThat(line).contains("transaction log", "XAResourceWrapperImpl", "Remove"));
    }

    @Test
    void whatMatchesIsNotReported() {
        assertThat(ServerCheck.mismatches(
                        new StoreLocation.Directory(directory), FakeServer.workManager(ForgetfulWorkManager.class)))
                .hasSize(3)
                .noneMatch(line -> line.contains("stay in memory"));
    }

    @Test
    void theNodeIdMattersOnADatabase() {
        StoreLocation database = Settings.resolve(Map.of("store", "jdbc:postgresql://localhost/shop"), null)
                .location();

        assertThat(ServerCheck.mismatches(database, FakeServer.workManager(WorkManager.class)))
                .last()
                .asString()
                .contains("same transaction node id", "an id of its own");
    }

    @Test
    void mismatchesThatEndangerNoMessageLetTheAdapterRun() throws ResourceException {
        ParleyResourceAdapter adapter = new ParleyResourceAdapter();
        adapter.setStore(directory.toString());
        ParleyManagedConnectionFactory connections = new ParleyManagedConnectionFactory();
        connections.setResourceAdapter(adapter);

        adapter.start(FakeServer.bootstrap());
        try {
            BrokerConnectionFactory factory = (BrokerConnectionFactory) connections.createConnectionFactory();
            factory.execute("CREATE QUEUE Orders; CREATE SERVICE Shop ON QUEUE Orders");
            assertThat(factory.views().catalog().services())
                    .extracting(CatalogInfo.ServiceInfo::name)
                    .contains("Shop");
        } finally {
            adapter.stop();
        }
    }

    @Test
    void theSharedDatasourceIsRefusedWhereItsCommitCannotBeChecked() {
        ParleyResourceAdapter adapter = new ParleyResourceAdapter();
        adapter.setDatasource("java:/Shop");

        assertThatThrownBy(() -> adapter.start(FakeServer.bootstrap()))
                .isInstanceOf(ResourceAdapterInternalException.class)
                .hasMessageContainingAll(
                        "Parley cannot start.",
                        "a crash could commit a message without",
                        "Set 'store' to the database's JDBC URL");
    }
}
