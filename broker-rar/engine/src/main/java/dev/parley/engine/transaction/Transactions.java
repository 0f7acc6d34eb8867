package dev.parley.engine.transaction;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.message.BodyValidation;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Span;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.node.Activity;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.node.Lifecycle;
import dev.parley.engine.node.Signals;
import dev.parley.engine.node.WantedDialogs;
import dev.parley.engine.poison.ConsumedMessages;
import dev.parley.engine.poison.DeliveryTracker;
import dev.parley.engine.poison.PoisonHandler;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.search.MessageFinder;
import dev.parley.engine.search.SearchPositions;
import dev.parley.engine.search.Searcher;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.trace.Tracing;
import dev.parley.engine.work.BodyLoader;
import dev.parley.engine.work.CommitPlanner;
import dev.parley.engine.work.GroupHolders;
import dev.parley.engine.work.UnitOfWork;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Begins this node's transactions, and knows which are open. Thread-safe. */
public final class Transactions {

    private final Store store;
    private final Lifecycle lifecycle;
    private final BiFunction<StoreTransaction, GroupHolders.Holder, UnitOfWork> units;
    private final PoisonHandler poison;
    private final QueueMonitors monitors;
    private final BodyValidation validation;
    private final Signals signals;
    private final Activity activity;
    private final BodyBudget bodies;
    private final SearchPositions positions;
    private final WantedDialogs wanted;
    private final int maxBodySize;
    private final Set<Transaction> open = ConcurrentHashMap.newKeySet();
    private volatile @Nullable BiConsumer<DialogFacts, Message> sendObserver;
    private volatile Tracing tracing = Tracing.OFF;

    /** {@code units} makes the buffer of each new transaction. */
    public Transactions(
            Store store,
            Lifecycle lifecycle,
            BiFunction<StoreTransaction, GroupHolders.Holder, UnitOfWork> units,
            PoisonHandler poison,
            QueueMonitors monitors,
            BodyValidation validation,
            Signals signals,
            Activity activity,
            BodyBudget bodies,
            SearchPositions positions,
            WantedDialogs wanted,
            int maxBodySize) {
        this.wanted = wanted;
        this.positions = positions;
        this.store = store;
        this.lifecycle = lifecycle;
        this.units = units;
        this.poison = poison;
        this.monitors = monitors;
        this.validation = validation;
        this.signals = signals;
        this.activity = activity;
        this.bodies = bodies;
        this.maxBodySize = maxBodySize;
    }

    public Transaction begin() {
        return register(store.begin(), false);
    }

    /** Works in a transaction that the application's container ends: see {@link Transaction#flush}. */
    public Transaction join(StoreTransaction applications) {
        return register(applications, true);
    }

    /** For a remote consumer. {@code client} names it to whoever waits for its locks. */
    public Prefetch prefetch(String client) {
        return new Prefetch(this, poison.redelivery(), client);
    }

    /** Runs statements in a transaction of their own. */
    public <T> T runAlone(Function<Statements, T> work) {
        Transaction transaction = begin();
        try {
            transaction.commitsAtOnce();
            T result = transaction.run(work);
            transaction.commit();
            return result;
        } catch (RuntimeException | Error e) {
            transaction.rollback(RollbackCause.excused(e.toString()));
            throw e;
        }
    }

    /** Has the observer told of each message that a later transaction sends and commits, and of the side that it is for. */
    public void observeSends(BiConsumer<DialogFacts, Message> observer) {
        sendObserver = observer;
    }

    /** Switches tracing on for later transactions. */
    public void traceWith(Tracing given) {
        tracing = given;
    }

    public Tracing tracing() {
        return tracing;
    }

    public BodyBudget bodies() {
        return bodies;
    }

    /** For a broker that has been closed. Rolls back those that are not prepared, and counts no failure. */
    public void abandonAll() {
        open.forEach(transaction -> transaction.abandon(lifecycle.closedError()));
    }

    /** Puts together what one transaction works with. */
    Transaction.Parts partsFor(Transaction transaction, StoreTransaction locks, boolean joined) {
        UnitOfWork unit = units.apply(locks, transaction);
        DeliveryTracker tracker = poison.track(unit, joined);
        BodyLoader loader = new BodyLoader(locks, bodies);
        MessageFinder finder = new MessageFinder(positions, new Searcher(unit, tracker), store.servesSeveralNodes());
        SentMessages sent = new SentMessages(unit, sendObserver);
        Sender sender = new Sender(unit, validation, maxBodySize, store.largestBody(), sent);
        RequestApplier requests = new RequestApplier(unit, sender);
        PendingRequests pending = new PendingRequests(unit, requests, wanted);
        Receiver receiver = new Receiver(unit, tracker, loader, monitors, finder, pending);
        Statements statements = new Statements(
                unit, sender, receiver, new Savepoints(unit.undo(), tracker.marks()), requests, pending, tracing);
        return new Transaction.Parts(
                unit, tracker, receiver, loader, statements, sent, () -> new CommitPlanner(unit, validation));
    }

    boolean finishPrepared(BranchId branch, boolean commit) {
        return store.finishPrepared(branch, commit);
    }

    /**
     * Tells all of this thread's transactions that the pool was full. The application may catch the exception, and then
     * roll back another of them without it.
     */
    void poolWasFull() {
        open.stream()
                .filter(transaction -> Thread.currentThread().equals(transaction.thread()))
                .forEach(Transaction::metFullPool);
    }

    /** Adds what a finished transaction had received to this node's counters. */
    void count(ConsumedMessages consumed, boolean committed, Catalog catalog) {
        Set<Integer> rolledBack = new HashSet<>();
        for (Span span : consumed.spans()) {
            int queue =
                    catalog.queueOf(consumed.sourceOf(span.handle()).service()).id();
            if (committed) {
                activity.received(queue, span.last() - span.first() + 1);
            } else if (rolledBack.add(queue)) {
                activity.rolledBack(queue);
            }
        }
    }

    /** Forgets a transaction, and wakes the readers of the services that got messages or have a group back. */
    void finished(Transaction transaction, Set<Integer> reached, Set<Integer> freed) {
        open.remove(transaction);
        signals.announce(reached);
        freed.forEach(signals::released);
    }

    private Transaction register(StoreTransaction locks, boolean joined) {
        Transaction transaction = new Transaction(this, locks, joined);
        open.add(transaction);
        // Checked after registering, so that a closing broker either sees the transaction or is seen here.
        if (lifecycle.isClosed()) {
            open.remove(transaction);
            throw lifecycle.closedError();
        }
        return transaction;
    }
}
