package dev.parley.engine.remote.endpoint;

import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.Signals;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.store.Store;
import java.time.InstantSource;
import java.util.Collection;
import java.util.UUID;
import java.util.function.Supplier;

/** Begins the transactions in which the transport changes remote endpoints. Thread-safe. */
public record TransportTransactions(
        Store store,
        Catalogs catalogs,
        InstantSource clock,
        Supplier<UUID> ids,
        TransportSettings settings,
        Signals signals,
        BodyBudget bodies) {

    public TransportTransaction begin() {
        return new TransportTransaction(store.begin(), catalogs, clock, ids, settings, signals);
    }

    /**
     * How many dialogs one transaction should lock. On PostgreSQL each lock needs a subtransaction, and many of those
     * are slow.
     */
    public int capacity() {
        return store.servesSeveralNodes() ? 32 : 256;
    }

    /** Does the work that is due on these remote endpoints, except the locked ones. Returns whether any was free. */
    public boolean settle(Collection<UUID> handles) {
        try (TransportTransaction transaction = begin()) {
            long held = handles.stream()
                    .map(transaction::lock)
                    .filter(TransportTransaction.Held.class::isInstance)
                    .count();
            transaction.commit();
            return held > 0;
        }
    }
}
