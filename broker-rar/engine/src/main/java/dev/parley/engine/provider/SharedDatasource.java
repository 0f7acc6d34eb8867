package dev.parley.engine.provider;

import dev.parley.engine.store.StoreTransaction;

/** A store's way into the application's JTA transactions, on the application's own connections. Thread-safe. */
public interface SharedDatasource {

    /** The datasource's JNDI name. */
    String name();

    /** Works in the application's transaction. The result's {@code commit} only writes, and can be repeated. */
    StoreTransaction join(ContainerTransaction transaction);

    /** Refuses a two-phase commit while another server has this one's transaction node id. */
    void requireOwnNodeId();
}
