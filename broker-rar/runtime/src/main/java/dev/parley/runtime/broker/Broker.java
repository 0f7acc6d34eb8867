package dev.parley.runtime.broker;

import dev.parley.BrokerException;
import dev.parley.engine.Engine;
import dev.parley.engine.Limits;
import dev.parley.engine.store.Store;
import dev.parley.runtime.activation.Activation;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.activation.Activations;
import dev.parley.runtime.activation.ListenerEndpoint;
import dev.parley.runtime.xa.Branches;
import dev.parley.runtime.xa.BrokerConnection;
import dev.parley.sqlite.SqliteStore;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running broker: the engine, its background work, and what connects to it. Thread-safe. */
public final class Broker implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Broker.class);

    private final Engine engine;
    private final Branches branches;
    private final Activations activations;
    private final DefinitionScripts definitions;
    private final Housekeeper housekeeper;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Broker(Engine engine, InstantSource clock, Executor threads) {
        this.engine = engine;
        branches = new Branches(engine, clock);
        activations = new Activations(engine, this::connect, threads);
        definitions = new DefinitionScripts(engine);
        housekeeper = new Housekeeper(engine, branches);
    }

    /** Opens the store. The executor runs one long task for as long as the broker is open, and a short one per reader. */
    public static Broker open(Settings settings, Executor threads) {
        return open(openStore(settings), settings.limits(), InstantSource.system(), threads);
    }

    /** Takes over an open store, and closes it even if this fails. */
    public static Broker open(Store store, Limits limits, InstantSource clock, Executor threads) {
        try {
            Broker broker = new Broker(new Engine(store, clock, new TimeOrderedIds(clock), limits), clock, threads);
            threads.execute(broker.housekeeper);
            LOG.info("Parley broker {} is open on {}.", store.brokerId(), store.description());
            return broker;
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    public UUID id() {
        return engine.brokerId();
    }

    /** A connection holds no resource of its own, and need not be closed. */
    public BrokerConnection connect() {
        engine.requireOpen();
        return new BrokerConnection(engine, branches);
    }

    public DefinitionScripts definitions() {
        return definitions;
    }

    /**
     * Starts serving a listener.
     *
     * @throws BrokerException if there is no such queue
     */
    public Activation activate(ActivationOptions options, ListenerEndpoint.Factory endpoints) {
        return activations.start(options, endpoints);
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            activations.close();
            housekeeper.stop();
            engine.close();
            LOG.info("Parley broker {} is closed.", id());
        }
    }

    private static Store openStore(Settings settings) {
        if (settings.store().startsWith("jdbc:")) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION, "The setting 'store' is a JDBC URL. Give a directory.");
        }
        return SqliteStore.open(Path.of(settings.store()));
    }
}
