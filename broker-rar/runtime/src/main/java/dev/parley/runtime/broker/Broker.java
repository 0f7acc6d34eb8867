package dev.parley.runtime.broker;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.engine.Engine;
import dev.parley.engine.admission.Admission;
import dev.parley.engine.link.Network;
import dev.parley.engine.node.Limits;
import dev.parley.engine.provider.SharedDatasource;
import dev.parley.engine.provider.StoreOpener;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.security.Credentials;
import dev.parley.engine.store.Store;
import dev.parley.engine.transaction.Transaction;
import dev.parley.engine.vault.KeyFile;
import dev.parley.runtime.activation.Activation;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.activation.Activations;
import dev.parley.runtime.activation.ListenerEndpoint;
import dev.parley.runtime.script.DefinitionScripts;
import dev.parley.runtime.session.ConnectionSession;
import dev.parley.runtime.shared.ContainerServices;
import dev.parley.runtime.shared.SharedTransactions;
import dev.parley.runtime.xa.Branches;
import dev.parley.runtime.xa.BrokerConnection;
import java.nio.charset.Charset;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running broker: the engine, its background work, and what connects to it. Thread-safe. */
public final class Broker implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Broker.class);

    private final Engine engine;
    private final @Nullable Supplier<@Nullable Transaction> shared;
    private final Branches branches;
    private final Activations activations;
    private final DefinitionScripts definitions;
    private final BackgroundWork housekeeper;
    private final List<Runnable> attendants = new CopyOnWriteArrayList<>();
    private final MailboxUsers mailboxUsers = new MailboxUsers();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** What a broker runs with, whatever its store. */
    public record Surroundings(
            Limits limits,
            KeyFile keyFile,
            Charset scriptEncoding,
            InstantSource clock,
            Executor threads,
            Supplier<Network> network,
            boolean visiting) {}

    private Broker(Engine engine, Surroundings surroundings, @Nullable Supplier<@Nullable Transaction> shared) {
        this.engine = engine;
        this.shared = shared;
        branches = new Branches(engine, surroundings.clock());
        activations = new Activations(engine, this::connect, surroundings.threads());
        definitions = new DefinitionScripts(engine, surroundings.scriptEncoding());
        housekeeper = new BackgroundWork(
                engine, branches, engine.connect(surroundings.network().get()));
    }

    /** Takes over an open store, and closes it even if this fails. */
    public static Broker open(Store store, Surroundings surroundings) {
        return open(store, surroundings, engine -> null);
    }

    /** As above, for a store whose work joins the application's JTA transactions. */
    static Broker open(StoreOpener.Opened opened, ContainerServices container, Surroundings surroundings) {
        SharedDatasource datasource = requireNonNull(opened.shared());
        return open(
                opened.store(),
                surroundings,
                engine -> new SharedTransactions(engine.transactions(), datasource, container, surroundings.threads()));
    }

    public UUID id() {
        return engine.brokerId();
    }

    /** A connection holds no resource of its own, and need not be closed. */
    public BrokerConnection connect() {
        engine.lifecycle().requireOpen();
        return new BrokerConnection(engine, branches, shared);
    }

    /** A session on a connection of its own. */
    public BrokerSession session(@Nullable Credentials credentials) {
        BrokerConnection connection = connect();
        return new ConnectionSession(() -> connection, engine.callers().signOn(credentials));
    }

    public Engine engine() {
        return engine;
    }

    public MailboxUsers mailboxUsers() {
        return mailboxUsers;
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

    public Activation activate(ReceiveSource source, int maxReaders, ListenerEndpoint.Factory endpoints) {
        return activations.start(source, maxReaders, endpoints);
    }

    void beforeClosing(Runnable stopAttendant) {
        attendants.add(stopAttendant);
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            attendants.forEach(Runnable::run);
            activations.close();
            housekeeper.stop();
            engine.close();
            LOG.info("Parley broker {} is closed.", id());
        }
    }

    private static Broker open(
            Store store,
            Surroundings surroundings,
            Function<Engine, @Nullable Supplier<@Nullable Transaction>> sharing) {
        try {
            InstantSource clock = surroundings.clock();
            Engine engine = new Engine(
                    store,
                    clock,
                    new TimeOrderedIds(clock),
                    surroundings.limits(),
                    surroundings.keyFile(),
                    statement -> ShellCommands.running(statement, store));
            if (surroundings.visiting()) {
                engine.mailboxes().neverReap();
            } else {
                engine.uncleanStops().start(new HostProcesses());
            }
            Broker broker = new Broker(engine, surroundings, sharing.apply(engine));
            broker.housekeeper.start(surroundings.threads(), !(surroundings.visiting() && store.servesSeveralNodes()));
            LOG.info("Parley broker {} is open on {}.", store.brokerId(), store.description());
            Admission.obstacle(engine.catalogs().current()).ifPresent(LOG::warn);
            return broker;
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }
}
