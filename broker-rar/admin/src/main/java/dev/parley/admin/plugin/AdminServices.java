package dev.parley.admin.plugin;

import dev.parley.admin.command.HostedCommands;
import dev.parley.admin.command.ManagedBroker;
import dev.parley.admin.http.HttpApi;
import dev.parley.admin.metrics.Metrics;
import dev.parley.admin.socket.SocketFile;
import dev.parley.admin.socket.SocketServer;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.BrokerPlugin;
import dev.parley.runtime.config.Settings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The metrics, the HTTP API and the command socket of one broker. They start after it opens, and stop before it closes.
 */
public final class AdminServices implements AutoCloseable {

    /** The runtime finds this class with {@link java.util.ServiceLoader}. */
    public static final class Plugin implements BrokerPlugin {
        @Override
        public Runnable start(Broker broker, Executor threads, Settings settings) {
            return AdminServices.start(new ManagedBroker(broker.engine()), threads, settings)::close;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(AdminServices.class);

    /** The started parts, newest first, so that they close in reverse order. */
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private AdminServices() {}

    /** If a part cannot start, those before it are closed. */
    public static AdminServices start(ManagedBroker broker, Executor threads, Settings settings) {
        AdminServices services = new AdminServices();
        try {
            services.startParts(broker, threads, settings);
            return services;
        } catch (RuntimeException | Error e) {
            services.close();
            throw e;
        }
    }

    private void startParts(ManagedBroker broker, Executor threads, Settings settings) {
        BrokerInspector inspector = broker.inspector();
        Metrics metrics = new Metrics(inspector);
        parts.push(metrics.start(threads));
        HttpApi.start(inspector, broker.repairs(), metrics, settings).ifPresent(parts::push);
        if (settings.location() instanceof StoreLocation.Directory store) {
            SocketServer.start(new SocketFile(store.path()), new HostedCommands(broker, settings))
                    .ifPresent(parts::push);
        }
    }

    @Override
    public void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("A part of Parley's operations did not close cleanly. The broker closes all the same.", e);
            }
        }
    }
}
