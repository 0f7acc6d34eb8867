package dev.parley.engine.store;

import java.util.UUID;

/** Work that stored state asks of the sweeper. Each kind has a key in the endpoint's schedule. */
public enum SweepTask {
    /** A timer or lifetime runs out. The key is the time. */
    DEADLINE,
    /** Messages wait in the transmission queue. The key is the version of the catalog that held them up. */
    TRANSMISSION,

    /** Definitions have changed. The key is the last such change that the dialog has been reviewed for. An item's key
     * has that in its upper half and the service in its lower, so that one index also finds a service's dialogs. */
    REVIEW;

    /** A dialog that has the chore. */
    public record Item(long key, UUID handle) {}
}
