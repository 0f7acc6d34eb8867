package dev.parley.adapter.server;

import dev.parley.BrokerException;
import dev.parley.adapter.wildfly.ServerCheck;
import dev.parley.adapter.wildfly.WildFlyServer;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.trace.Tracing;
import dev.parley.runtime.broker.Host;
import dev.parley.runtime.shared.ContainerServices;
import jakarta.resource.spi.work.WorkManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Optional;
import java.util.concurrent.Executor;
import javax.naming.InitialContext;
import org.jspecify.annotations.Nullable;

/** Gives a broker the server's threads, transaction manager and identity. */
public record ServerHost(Executor threads, TransactionSynchronizationRegistry transactions, Optional<Tracing> tracing)
        implements Host {

    /**
     * Checks the server, before the store is opened.
     *
     * @throws BrokerException if this store would not be safe here
     */
    public static void check(StoreLocation store, WorkManager workManager) {
        if (WildFlyServer.isThisServer()) {
            ServerCheck.run(store, workManager);
        } else if (store instanceof StoreLocation.Datasource) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    ServerCheck.UNSAFE_DATASOURCE
                            + ". Only WildFly does. Set 'store' to the database's JDBC URL instead.");
        }
    }

    /**
     * WildFly's transaction manager has a node id. Any other is known by the directory of its log, so that each server
     * recovers only its own branches, and a running server's copy is refused.
     */
    @Override
    public @Nullable NodeIdentity node() {
        return DataDirectory.find()
                .map(DataDirectory::installation)
                .map(installation -> new NodeIdentity(
                        WildFlyServer.isThisServer() ? WildFlyServer.nodeId() : installation, installation))
                .orElse(null);
    }

    @Override
    @SuppressWarnings("BanJNDI") // The name is the administrator's, and must be local to the server.
    public ContainerServices container() {
        return new ContainerServices(
                ServerTransactions.manager("The setting 'datasource'"),
                transactions,
                InitialContext::doLookup,
                WildFlyServer.enlistedResources());
    }
}
