package dev.parley.engine;

import dev.parley.admin.BrokerRepairs;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.engine.inspect.DialogInspector;
import dev.parley.engine.inspect.MetricsReader;
import dev.parley.engine.inspect.NodeInspector;
import dev.parley.engine.inspect.RequestInspector;
import dev.parley.engine.inspect.TransactionInspector;
import dev.parley.engine.inspect.TransmissionInspector;
import dev.parley.engine.intake.RequestIntake;
import dev.parley.engine.link.Network;
import dev.parley.engine.message.BodyValidation;
import dev.parley.engine.monitor.ClientRegistry;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.monitor.QueueReadership;
import dev.parley.engine.node.Activity;
import dev.parley.engine.node.Alerts;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.Leases;
import dev.parley.engine.node.Lifecycle;
import dev.parley.engine.node.Limits;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.node.NodeLeases;
import dev.parley.engine.node.PrefetchLeases;
import dev.parley.engine.node.RequestSources;
import dev.parley.engine.node.Signals;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.node.WantedDialogs;
import dev.parley.engine.outbox.Outboxes;
import dev.parley.engine.poison.CrashSuspects;
import dev.parley.engine.poison.DeliveryCounts;
import dev.parley.engine.poison.OutageDetector;
import dev.parley.engine.poison.PoisonActions;
import dev.parley.engine.poison.PoisonHandler;
import dev.parley.engine.poison.RedeliveryDelays;
import dev.parley.engine.poison.StoredAttempts;
import dev.parley.engine.poison.UncleanStops;
import dev.parley.engine.remote.RemoteMessaging;
import dev.parley.engine.remote.TransmitterLease;
import dev.parley.engine.remote.endpoint.TransportTransactions;
import dev.parley.engine.remote.inbound.InboundChecks;
import dev.parley.engine.repair.BulkRun;
import dev.parley.engine.repair.RepairLog;
import dev.parley.engine.repair.Repairs;
import dev.parley.engine.search.SearchPositions;
import dev.parley.engine.security.Callers;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.subscription.Mailboxes;
import dev.parley.engine.sweep.AbandonedRequests;
import dev.parley.engine.sweep.CatalogPruner;
import dev.parley.engine.sweep.DialogSweep;
import dev.parley.engine.sweep.EventNotifier;
import dev.parley.engine.sweep.KeySweep;
import dev.parley.engine.sweep.Sweeper;
import dev.parley.engine.transaction.Browser;
import dev.parley.engine.transaction.Transactions;
import dev.parley.engine.vault.KeyFile;
import dev.parley.engine.vault.Vault;
import dev.parley.engine.view.Locks;
import dev.parley.engine.view.Views;
import dev.parley.engine.work.GroupHolders;
import dev.parley.engine.work.OwnTransactions;
import dev.parley.engine.work.UnitOfWork;
import dev.parley.engine.xa.HeuristicOutcomes;
import dev.parley.engine.xa.Recovery;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Puts one broker's parts together, over its store. It holds no rule itself. Thread-safe.
 *
 * <p>The engine starts no thread: its owner calls the {@link Sweeper}, the {@link RequestIntake} and the {@link RemoteMessaging}.
 */
public final class Engine implements AutoCloseable {

    private final Store store;
    private final InstantSource clock;
    private final Supplier<UUID> ids;
    private final Limits limits;
    private final long openedAt;
    private final Lifecycle lifecycle;
    private final StoreReads reads;
    private final Activity activity = new Activity();
    private final RequestSources requestSources = new RequestSources();
    private final Signals signals;
    private final Alerts alerts;
    private final Catalogs catalogs;
    private final Vault vault;
    private final Leases leases;
    private final Callers callers;
    private final QueueMonitors monitors;
    private final ClientRegistry clients;
    private final QueueReadership readership;
    private final GroupHolders holders;
    private final BodyValidation validation = new BodyValidation();
    private final DeliveryCounts deliveryCounts;
    private final UncleanStops uncleanStops;
    private final Mailboxes mailboxes;
    private final Transactions transactions;
    private final TransportTransactions transport;
    private final Sweeper sweeper;
    private final Optional<RequestIntake> intake;
    private final Outboxes outboxes;
    private volatile @Nullable RemoteMessaging remote;

    public Engine(Store store, InstantSource clock, Supplier<UUID> ids, Limits limits, KeyFile keyFile) {
        this(store, clock, ids, limits, keyFile, UnaryOperator.identity(), clock);
    }

    /**
     * Puts the parts together.
     *
     * @param asCommand turns a statement into what an operator types to run it, for the log
     * @param waitClock times the waits of threads for memory, which must end even if a test stops {@code clock}
     */
    public Engine(
            Store store,
            InstantSource clock,
            Supplier<UUID> ids,
            Limits limits,
            KeyFile keyFile,
            UnaryOperator<String> asCommand,
            InstantSource waitClock) {
        this.store = store;
        this.clock = clock;
        this.ids = ids;
        this.limits = limits.withBodiesUpTo(store.largestBody());
        openedAt = clock.millis();
        lifecycle = new Lifecycle(store.description());
        reads = new StoreReads(store, lifecycle);
        signals = new Signals(store, activity);
        alerts = new Alerts(store);
        catalogs = new Catalogs(store, signals);
        vault = new Vault(catalogs::current, keyFile);
        leases = new Leases(store, clock, ids.get());
        NodeLeases nodes = new NodeLeases(leases);
        callers = new Callers(catalogs, limits.requireUser());
        monitors = new QueueMonitors(clock);
        clients = new ClientRegistry(catalogs, clock);
        readership = new QueueReadership(store, reads, catalogs, clock, monitors, clients, leases.node());
        holders = new GroupHolders(limits.lockTimeout(), activity);

        OwnTransactions own = this::runOwn;
        MonotonicClock monotonic = new MonotonicClock(clock);
        RedeliveryDelays delays = new RedeliveryDelays(signals, monotonic);
        CrashSuspects suspects = new CrashSuspects(catalogs, monotonic, new StoredAttempts(reads, own));
        deliveryCounts = new DeliveryCounts(store, monotonic, suspects);
        PoisonHandler poison = new PoisonHandler(
                reads,
                catalogs,
                monotonic,
                delays,
                new OutageDetector(monotonic, alerts, monitors),
                suspects,
                deliveryCounts,
                new PrefetchLeases(leases),
                new PoisonActions(catalogs, clock, own, delays, asCommand));
        uncleanStops = new UncleanStops(reads, own, monotonic, suspects, poison, nodes);

        mailboxes = new Mailboxes(reads, catalogs, clock, ids, own, nodes, signals, alerts);
        BodyBudget bodies = new BodyBudget(BodyBudget.limitForHeap(), new MonotonicClock(waitClock), signals::released);
        SearchPositions positions = new SearchPositions(clock);
        WantedDialogs wanted = new WantedDialogs();
        transactions = new Transactions(
                store,
                lifecycle,
                this::newUnit,
                poison,
                monitors,
                validation,
                signals,
                activity,
                bodies,
                positions,
                wanted,
                this.limits.maxBodySize());
        intake = store.requests().map(requests -> new RequestIntake(requests, transactions, wanted, holders, signals));
        intake.ifPresent(requests -> requestSources.add(RequestSources.SQL, requests::waiting));
        outboxes = new Outboxes(reads, catalogs, transactions, requestSources, ids, this.limits.maxBodySize());
        transport = new TransportTransactions(store, catalogs, clock, ids, limits.transport(), signals, bodies);
        EventNotifier notifier = new EventNotifier(transactions, monitors, clock);
        sweeper = new Sweeper(
                store,
                catalogs,
                signals,
                poison,
                new DialogSweep(store, clock, own, transport, holders.overdue()),
                new KeySweep(store, clock, own),
                new AbandonedRequests(store, clock, own),
                notifier,
                mailboxes,
                readership,
                uncleanStops,
                new CatalogPruner(
                        store,
                        catalogs,
                        holders,
                        List.of(
                                activity::forgetDropped,
                                monitors::forgetDropped,
                                notifier::forgetDropped,
                                suspects::forgetDropped,
                                validation::forgetDropped,
                                vault::forgetDropped)),
                positions,
                () -> intake.ifPresent(requests -> requests.step(leftToTheNextStep -> {})));

        if (store.isRestored()) {
            catalogs.edit(Draft::restored);
            store.clearRestored();
        }
        store.watch(signals::arrived);
    }

    /** Gives the broker its network. Called once, before the engine is used. */
    public RemoteMessaging connect(Network network) {
        RemoteMessaging made = new RemoteMessaging(
                transport,
                vault,
                new InboundChecks(limits, validation),
                new TransmitterLease(leases, limits.transport()),
                network);
        remote = made;
        return made;
    }

    public Optional<RemoteMessaging> remote() {
        return Optional.ofNullable(remote);
    }

    public Transactions transactions() {
        return transactions;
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

    public ClientRegistry clients() {
        return clients;
    }

    public QueueReadership readership() {
        return readership;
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

    /** Empty on a store that has no SQL functions. */
    public Optional<RequestIntake> intake() {
        return intake;
    }

    public Outboxes outboxes() {
        return outboxes;
    }

    public RequestSources requestSources() {
        return requestSources;
    }

    public Lifecycle lifecycle() {
        return lifecycle;
    }

    public Store store() {
        return store;
    }

    public InstantSource clock() {
        return clock;
    }

    public Supplier<UUID> ids() {
        return ids;
    }

    public Limits limits() {
        return limits;
    }

    public long openedAt() {
        return openedAt;
    }

    public UUID brokerId() {
        return store.brokerId();
    }

    public Recovery recovery() {
        return new Recovery(store, lifecycle, catalogs, signals);
    }

    public HeuristicOutcomes heuristics() {
        return new HeuristicOutcomes(reads, clock, this::runOwn, recovery());
    }

    public Locks locks() {
        return new Locks(reads, clock, holders);
    }

    public Browser browse(Set<Integer> services) {
        return new Browser(reads, catalogs, clock, services);
    }

    public Views views() {
        return new Views(reads, catalogs, clock, monitors, clients, locks(), heuristics(), this::remote);
    }

    public BrokerInspector inspector() {
        return new BrokerInspector(
                new NodeInspector(reads, catalogs, alerts, clock, openedAt),
                views(),
                new DialogInspector(reads, readership, clock),
                new TransactionInspector(reads, locks()),
                new TransmissionInspector(reads, clock, this::remote),
                new RequestInspector(reads, leases),
                new MetricsReader(reads, catalogs, activity, requestSources, clients, clock));
    }

    public BrokerRepairs repairs() {
        return new Repairs(
                transactions,
                reads,
                catalogs,
                clock,
                holders,
                heuristics(),
                (request, log) -> new BulkRun(request, transactions, reads, views(), catalogs, clock, readership, log),
                new RepairLog(this::runOwn, reads, RepairLog.UNNAMED));
    }

    /** Rolls back the transactions that are not prepared, with no failure counted, and closes the store. */
    @Override
    public void close() {
        lifecycle.close();
        transactions.abandonAll();
        if (deliveryCounts.storeAll()) {
            uncleanStops.stop();
        }
        store.close();
    }

    private UnitOfWork newUnit(StoreTransaction transaction, GroupHolders.Holder owner) {
        return new UnitOfWork(transaction, owner, holders, catalogs, clock, ids);
    }

    private <T> T runOwn(Function<UnitOfWork, T> work) {
        return transactions.runAlone(statements -> work.apply(statements.unit()));
    }
}
