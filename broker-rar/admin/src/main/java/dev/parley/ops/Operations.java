package dev.parley.ops;

import dev.parley.engine.Engine;
import dev.parley.ops.cli.HostedCommands;
import dev.parley.ops.http.HttpApi;
import dev.parley.ops.metrics.Metrics;
import dev.parley.ops.socket.SocketFile;
import dev.parley.ops.socket.SocketServer;
import dev.parley.runtime.broker.BrokerPlugin;
import dev.parley.runtime.config.Settings;
import dev.parley.runtime.config.StoreLocation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What runs beside a served broker for its operators, from when it has opened until just before it closes. */
public final class Operations implements AutoCloseable {

    /** How the runtime finds this module. */
    public static final class Starter implements BrokerPlugin {
        @Override
        public Runnable attend(Engine engine, Executor threads, Settings settings) {
            return start(engine, threads, settings)::close;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Operations.class);

    /** The last to start is the first. */
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private Operations() {}

    /** If a part cannot start, those before it are closed. */
    public static Operations start(Engine engine, Executor threads, Settings settings) {
        Operations operations = new Operations();
        try {
            operations.startParts(engine, threads, settings);
            return operations;
        } catch (RuntimeException | Error e) {
            operations.close();
            throw e;
        }
    }

    private void startParts(Engine engine, Executor threads, Settings settings) {
        Metrics metrics = new Metrics(engine);
        parts.push(metrics.start(threads));
        HttpApi.start(engine, metrics, settings).ifPresent(parts::push);
        if (settings.location() instanceof StoreLocation.Directory store) {
            SocketServer.start(new SocketFile(store.path()), new HostedCommands(engine, settings))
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
