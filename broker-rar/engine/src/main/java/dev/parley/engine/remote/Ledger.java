package dev.parley.engine.remote;

import dev.parley.engine.Engine;
import dev.parley.engine.Quotas;
import dev.parley.engine.Removals;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.GroupLock;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoredDialog;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** One transaction of the transport: the stand-ins that it has locked. It never waits for a lock. */
public final class Ledger implements AutoCloseable {
    /** What came of asking for a stand-in. */
    sealed interface Entry {}

    record Held(StandIn standIn) implements Entry {}

    /** The others. */
    enum Absent implements Entry {
        BUSY,
        MISSING,
        /** The handle is a local dialog's. */
        TAKEN
    }

    private final Engine engine;
    private final StoreTransaction store;
    private final Map<UUID, Entry> entries = new LinkedHashMap<>();
    private final Quotas quotas;
    private final Changes changes = new Changes();
    private final Removals removals;
    private final Set<Integer> reached = new HashSet<>();

    Ledger(Engine engine) {
        this.engine = engine;
        store = engine.store().begin();
        quotas = new Quotas(store);
        removals = new Removals(engine, store, changes);
    }

    /** For the sweeper: does what is due on those of these stand-ins that are free. Returns whether there were any. */
    public static boolean settle(Engine engine, Collection<UUID> handles) {
        try (Ledger ledger = new Ledger(engine)) {
            long held = handles.stream()
                    .map(ledger::lock)
                    .filter(Held.class::isInstance)
                    .count();
            ledger.commit();
            return held > 0;
        }
    }

    /** PostgreSQL slows down when a transaction has taken more locks than this, as each needs a subtransaction. */
    static int capacity(Engine engine) {
        return engine.store().servesSeveralNodes() ? 32 : 256;
    }

    StoreTransaction store() {
        return store;
    }

    Removals removals() {
        return removals;
    }

    Quotas quotas() {
        return quotas;
    }

    /** The answer stands for the transaction, so a dialog's parcels keep their order. */
    Entry lock(UUID handle) {
        return entries.computeIfAbsent(handle, this::read);
    }

    /** Takes the group id of a missing stand-in, unless another node is making it just now. */
    boolean reserve(UUID handle) {
        GroupLock lock = store.lockGroup(handle, Duration.ZERO);
        if (lock.acquired() && lock.service() == null) {
            return true;
        }
        entries.put(handle, Absent.BUSY);
        return false;
    }

    void add(StandIn standIn) {
        entries.put(standIn.handle(), new Held(standIn));
    }

    void addOwn(StandIn standIn, Endpoint endpoint) {
        changes.added().add(endpoint);
        standIn.ownCreated(endpoint.terms().service());
    }

    /** Queues a message for the application. One that has ended its side needs no Error or EndDialog, and is given no other. */
    void deliver(StandIn from, Message message) {
        StoredDialog.Peer own = from.own();
        if (own != null && !own.ended()) {
            changes.put().add(new Changes.Put(Box.QUEUE, from.terms().farHandle(), message));
            reached.add(own.service());
        }
    }

    /** Wakes the transmitter after the commit, on whichever node it runs. */
    void wakeTransmitter() {
        reached.add(Catalog.ELSEWHERE);
    }

    void settle(StandIn standIn) {
        standIn.settle(
                engine.catalogs().current(), engine.now(), engine.limits().pace(), removals);
    }

    void commit() {
        for (Entry entry : entries.values()) {
            if (entry instanceof Held held) {
                held.standIn().writeTo(changes, removals);
            }
        }
        store.commit(changes);
        reached.addAll(removals.reached());
        engine.arrived(reached);
    }

    @Override
    public void close() {
        store.rollback();
    }

    private Entry read(UUID handle) {
        DialogLock lock = store.tryLockDialog(handle);
        if (!(lock instanceof DialogLock.Locked locked)) {
            return lock instanceof DialogLock.Busy ? Absent.BUSY : Absent.MISSING;
        }
        if (!StandIn.is(locked.dialog())) {
            return Absent.TAKEN;
        }
        StandIn standIn = StandIn.read(store, locked.dialog()).orElseThrow();
        settle(standIn);
        return new Held(standIn);
    }
}
