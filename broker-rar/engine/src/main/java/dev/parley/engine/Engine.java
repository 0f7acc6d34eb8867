package dev.parley.engine;

import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BrokerViews;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.link.Network;
import dev.parley.engine.message.BodyValidation;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.node.Activity;
import dev.parley.engine.node.Alerts;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.Limits;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.node.NodeLeases;
import dev.parley.engine.node.Signals;
import dev.parley.engine.poison.CrashSuspects;
import dev.parley.engine.poison.DeliveryCounts;
import dev.parley.engine.poison.PoisonHandler;
import dev.parley.engine.poison.Redelivery;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.poison.UncleanStops;
import dev.parley.engine.remote.RemoteMessaging;
import dev.parley.engine.repair.Repairs;
import dev.parley.engine.security.Callers;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.subscription.Mailboxes;
import dev.parley.engine.sweep.Sweeper;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.transaction.Transaction;
import dev.parley.engine.vault.KeyFile;
import dev.parley.engine.vault.Vault;
import dev.parley.engine.view.Views;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One broker's rules over its store. Thread-safe. It starts no thread, and waits only for group locks. */
public final class Engine implements AutoCloseable {

    private final Store store;
    private final InstantSource clock;
    private final Supplier<UUID> ids;
    private final Limits limits;
    private final Catalogs catalogs;
    private final Signals signals;
    private final PoisonHandler poison;
    private final DeliveryCounts deliveryCounts;
    private final UncleanStops uncleanStops;
    private final QueueMonitors monitors;
    private final Activity activity;
    private final Sweeper sweeper;
    private final Mailboxes mailboxes;
    private final Vault vault;
    private final Callers callers;
    private final Alerts alerts;
    private final long openedAt;
    private final BodyValidation validation = new BodyValidation();
    private final ConcurrentMap<UUID, Transaction> holders = new ConcurrentHashMap<>();
    private final Set<Transaction> open = ConcurrentHashMap.newKeySet();
    private volatile @Nullable RemoteMessaging exchange;
    private volatile boolean closed;

    public Engine(Store store, InstantSource clock, Supplier<UUID> ids, Limits limits) {
        this(store, clock, ids, limits, KeyFile.inHomeDirectory());
    }

    public Engine(Store store, InstantSource clock, Supplier<UUID> ids, Limits limits, KeyFile keyFile) {
        this.store = store;
        this.clock = clock;
        this.ids = ids;
        openedAt = clock.millis();
        this.limits = limits.withBodiesUpTo(store.largestBody());
        signals = new Signals();
        alerts = new Alerts(store);
        catalogs = new Catalogs(store, signals);
        vault = new Vault(catalogs::current, keyFile);
        callers = new Callers(this);
        MonotonicClock monotonic = new MonotonicClock(clock);
        CrashSuspects suspects = new CrashSuspects(this, monotonic);
        deliveryCounts = new DeliveryCounts(store, monotonic, suspects);
        poison = new PoisonHandler(this, signals, alerts, monotonic, suspects, deliveryCounts);
        NodeLeases leases = new NodeLeases(this, ids.get());
        uncleanStops = new UncleanStops(this, monotonic, suspects, leases);
        monitors = new QueueMonitors(clock);
        activity = new Activity(this);
        sweeper = new Sweeper(this);
        mailboxes = new Mailboxes(this, leases);
        if (store.isRestored()) {
            catalogs.edit(Draft::restored);
            store.restoreNoted();
        }
        store.watch(signals::arrived);
    }

    public Transaction begin() {
        return register(new Transaction(this, store.begin(), false));
    }

    /** Works in a transaction that the application's container ends: see {@link Transaction#flush}. */
    public Transaction join(StoreTransaction applications) {
        return register(new Transaction(this, applications, true));
    }

    private Transaction register(Transaction transaction) {
        open.add(transaction);
        // Checked after registering, so that close() either sees the transaction or is seen here.
        if (closed) {
            open.remove(transaction);
            throw closedBroker();
        }
        return transaction;
    }

    /** Runs statements in a transaction of their own. */
    public <T> T runAlone(Function<Statements, T> work) {
        Transaction transaction = begin();
        try {
            T result = transaction.run(work);
            transaction.commit();
            return result;
        } catch (RuntimeException | Error e) {
            transaction.rollback(RollbackCause.excused(e.toString()));
            throw e;
        }
    }

    public Catalogs catalogs() {
        return catalogs;
    }

    public Vault vault() {
        return vault;
    }

    public Callers callers() {
        return callers;
    }

    public Alerts alerts() {
        return alerts;
    }

    public Signals signals() {
        return signals;
    }

    public QueueMonitors monitors() {
        return monitors;
    }

    public Activity activity() {
        return activity;
    }

    public Mailboxes mailboxes() {
        return mailboxes;
    }

    public UncleanStops uncleanStops() {
        return uncleanStops;
    }

    public Sweeper sweeper() {
        return sweeper;
    }

    public BrokerViews views() {
        return new Views(this);
    }

    public BrokerRepairs repairs() {
        return new Repairs(this);
    }

    /** The broker instance that dialogs name. Unlike {@link #brokerId()}, it changes with NEW_BROKER. */
    public UUID instance(Catalog catalog) {
        return requireNonNullElse(catalog.options().instance(), brokerId());
    }

    public Router router(Catalog catalog) {
        return new Router(catalog, instance(catalog), now());
    }

    public UUID brokerId() {
        return store.brokerId();
    }

    public void requireOpen() {
        if (closed) {
            throw closedBroker();
        }
    }

    public List<BranchId> preparedBranches() {
        requireOpen();
        return store.preparedBranches();
    }

    /** Finishes a branch that was prepared before this engine started. Returns false if there is none. */
    public boolean finishRecovered(BranchId branch, boolean commit) {
        requireOpen();
        boolean found = store.finishPrepared(branch, commit);
        wakeAll();
        return found;
    }

    /** After an outcome whose messages and groups this node does not know. */
    public void wakeAll() {
        arrived(catalogs.current().services().all().stream().map(Service::id).collect(Collectors.toSet()));
    }

    /** Rolls back the transactions that are not prepared, blaming no message, and closes the store. */
    @Override
    public void close() {
        closed = true;
        open.forEach(transaction -> transaction.abandon(closedBroker()));
        if (deliveryCounts.storeAll()) {
            uncleanStops.stop();
        }
        store.close();
    }

    /** Gives the broker its network. Called once, before the engine is used. */
    public RemoteMessaging connect(Network network) {
        RemoteMessaging made = new RemoteMessaging(this, network);
        exchange = made;
        return made;
    }

    public Optional<RemoteMessaging> exchange() {
        return Optional.ofNullable(exchange);
    }

    public Store store() {
        return store;
    }

    public long openedAt() {
        return openedAt;
    }

    public long now() {
        return clock.millis();
    }

    public UUID newId() {
        return ids.get();
    }

    public Limits limits() {
        return limits;
    }

    public Redelivery redelivery() {
        return poison.redelivery();
    }

    public DeliveryCounts deliveryCounts() {
        return deliveryCounts;
    }

    public PoisonHandler poison() {
        return poison;
    }

    public BodyValidation validation() {
        return validation;
    }

    /** Which transaction of this node holds which group. The store does the locking. */
    public ConcurrentMap<UUID, Transaction> holders() {
        return holders;
    }

    /** Wakes the readers of these services, on every node. */
    public void arrived(Set<Integer> services) {
        if (!services.isEmpty()) {
            activity.stir();
        }
        services.forEach(signals::arrived);
        store.announce(services);
    }

    /** The application may catch the exception, and roll back another of this thread's transactions without it. */
    public void poolWasFull() {
        open.stream()
                .filter(transaction -> Thread.currentThread().equals(transaction.thread()))
                .forEach(Transaction::metFullPool);
    }

    public void forget(Transaction transaction) {
        open.remove(transaction);
    }

    private BrokerException closedBroker() {
        return new BrokerException(
                BrokerException.CLOSED, "The broker on " + store.description() + " has been closed.");
    }
}
