package dev.parley.engine.remote.endpoint;

import dev.parley.engine.admission.Quotas;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.Signals;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.removal.SetAsideIds;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.GroupLock;
import dev.parley.engine.store.StoreTransaction;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/** One transaction of the transport, with the remote endpoints that it has locked. It never waits for a lock. */
public final class TransportTransaction implements AutoCloseable {
    /** The result of trying to lock a remote endpoint. */
    public sealed interface Entry {}

    public record Held(RemoteEndpoint remote) implements Entry {}

    /** Why no remote endpoint was locked. */
    public enum Absent implements Entry {
        BUSY,
        MISSING,
        /** The handle is a local dialog's. */
        TAKEN
    }

    private final StoreTransaction store;
    private final Catalogs catalogs;
    private final InstantSource clock;
    private final Supplier<UUID> ids;
    private final TransportSettings settings;
    private final Signals signals;
    private final Map<UUID, Entry> entries = new LinkedHashMap<>();
    private final Quotas quotas;
    private final Changes changes = new Changes();
    private final Removals removals;
    private final Set<Integer> reached = new HashSet<>();

    TransportTransaction(
            StoreTransaction store,
            Catalogs catalogs,
            InstantSource clock,
            Supplier<UUID> ids,
            TransportSettings settings,
            Signals signals) {
        this.store = store;
        this.catalogs = catalogs;
        this.clock = clock;
        this.ids = ids;
        this.settings = settings;
        this.signals = signals;
        quotas = new Quotas(store);
        removals = new Removals(store, changes, catalogs, clock, ids, new SetAsideIds(store, ids));
    }

    public Catalog catalog() {
        return catalogs.current();
    }

    public long now() {
        return clock.millis();
    }

    public UUID newId() {
        return ids.get();
    }

    public TransportSettings settings() {
        return settings;
    }

    public StoreTransaction store() {
        return store;
    }

    public Removals removals() {
        return removals;
    }

    public Quotas quotas() {
        return quotas;
    }

    /**
     * Tries the lock once for each transaction and repeats that result, so that a dialog's segments keep their order.
     */
    public Entry lock(UUID handle) {
        return entries.computeIfAbsent(handle, this::read);
    }

    /**
     * Locks the group id for a remote endpoint that does not exist yet. Returns false if another node is creating it.
     */
    public boolean reserve(UUID handle) {
        GroupLock lock = store.lockGroup(handle, Duration.ZERO);
        if (lock.acquired() && lock.service() == null) {
            return true;
        }
        entries.put(handle, Absent.BUSY);
        return false;
    }

    public void add(RemoteEndpoint remote) {
        entries.put(remote.handle(), new Held(remote));
    }

    public void addOwn(RemoteEndpoint remote, ConversationEndpoint endpoint) {
        changes.added().add(endpoint);
        remote.ownCreated(endpoint.terms().service());
    }

    /**
     * Queues a message for the local side, unless that has ended. Only an Error or an EndDialog is passed here for an
     * ended side, which needs neither.
     */
    public void deliver(RemoteEndpoint from, Message message) {
        StoredDialog.Peer own = from.own();
        if (own != null && !own.ended()) {
            changes.put().add(new Changes.Put(MessageBox.QUEUE, from.terms().farHandle(), message));
            reached.add(own.service());
        }
    }

    /** Wakes the transmitter after the commit, on whichever node it runs. */
    public void wakeTransmitter() {
        reached.add(Catalog.REMOTE_SERVICE_ID);
    }

    public void settle(RemoteEndpoint remote) {
        remote.settle(catalogs.current(), clock.millis(), settings, removals);
    }

    public void commit() {
        for (Entry entry : entries.values()) {
            if (entry instanceof Held held) {
                held.remote().writeTo(changes, removals);
            }
        }
        store.commit(changes);
        reached.addAll(removals.reached());
        signals.announce(reached);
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
        if (!RemoteEndpoint.is(locked.dialog())) {
            return Absent.TAKEN;
        }
        RemoteEndpoint remote = RemoteEndpoint.read(store, locked.dialog()).orElseThrow();
        settle(remote);
        return new Held(remote);
    }
}
