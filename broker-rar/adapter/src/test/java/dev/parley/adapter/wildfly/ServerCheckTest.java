package dev.parley.adapter.wildfly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerConnectionFactory;
import dev.parley.adapter.ParleyManagedConnectionFactory;
import dev.parley.adapter.ParleyResourceAdapter;
import dev.parley.admin.CatalogInfo;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.runtime.config.Settings;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterInternalException;
import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkManager;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test's JVM stands for a server that has none of WildFly's internals. BootIT checks WildFly itself. */
class ServerCheckTest {

    /** A work manager with the method that WildFly's has. */
    public interface ForgetfulWorkManager extends WorkManager {
        void setResourceAdapter(ResourceAdapter adapter);
    }

    @TempDir
    Path directory;

    @Test
    void eachMismatchSaysWhatWillNotWorkAndWhatToDo() {
        assertThat(ServerCheck.mismatches(new StoreLocation.Directory(directory), workManager(WorkManager.class)))
                .satisfiesExactly(
                        line -> assertThat(line).contains("server's own recovery", "Shorten"),
                        line -> assertThat(line).contains("may abort the server's boot", "running server first"),
                        line -> assertThat(line).contains("stay in memory", "setResourceAdapter", "Restart the server"),
                        line -> assertThat(line).contains("transaction log", "XAResourceWrapperImpl", "Remove"));
    }

    @Test
    void whatMatchesIsNotReported() {
        assertThat(ServerCheck.mismatches(
                        new StoreLocation.Directory(directory), workManager(ForgetfulWorkManager.class)))
                .hasSize(3)
                .noneMatch(line -> line.contains("stay in memory"));
    }

    @Test
    void theNodeIdMattersOnADatabase() {
        StoreLocation database = Settings.resolve(Map.of("store", "jdbc:postgresql://localhost/shop"), null)
                .location();

        assertThat(ServerCheck.mismatches(database, workManager(WorkManager.class)))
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

        adapter.start(server());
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

        assertThatThrownBy(() -> adapter.start(server()))
                .isInstanceOf(ResourceAdapterInternalException.class)
                .hasMessageContainingAll(
                        "Parley cannot start.",
                        "a crash could commit a message without",
                        "Set 'store' to the database's JDBC URL");
    }

    private static BootstrapContext server() {
        WorkManager threads = workManager(WorkManager.class);
        return (BootstrapContext) Proxy.newProxyInstance(
                ServerCheckTest.class.getClassLoader(),
                new Class<?>[] {BootstrapContext.class},
                (proxy, method, arguments) -> method.getName().equals("getWorkManager") ? threads : null);
    }

    private static WorkManager workManager(Class<? extends WorkManager> type) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("scheduleWork")) {
                        new Thread((Work) arguments[0]).start();
                    }
                    return null;
                }));
    }
}
