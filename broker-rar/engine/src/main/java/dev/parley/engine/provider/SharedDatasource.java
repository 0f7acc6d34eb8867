package dev.parley.engine.provider;

import dev.parley.engine.store.StoreTransaction;

/** Lets a store work in the application's JTA transactions, on the application's own connections. Thread-safe. */
public interface SharedDatasource {

    /** The datasource's JNDI name. */
    String name();

    /**
     * Works in the application's transaction. The result's {@code commit} writes the changes without committing, and
     * can be called again.
     */
    StoreTransaction join(ContainerTransaction transaction);

    /** Refuses a two-phase commit while another server has this one's transaction node id. */
    void requireOwnNodeId();
}
