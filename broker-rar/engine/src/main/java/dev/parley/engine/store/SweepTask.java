package dev.parley.engine.store;

import java.util.UUID;

/** Work that stored state asks for. The store finds the dialogs that have it, in order of a key. */
public enum SweepTask {
    /** A timer, a lifetime, or a plain message's delay or time to live runs out. The key is the time. */
    DEADLINE,
    /** Messages wait in the transmission queue. The key is the version of the catalog that held them up. */
    TRANSMISSION,
    /**
     * Definitions have changed. The key is the last such change that the dialog has been reviewed for. An item's key has that
     * in its upper half and the service in its lower, so that one index also finds a service's dialogs.
     */
    REVIEW,
    /** A remote endpoint has a close marker. The key is 0. */
    CLOSE_MARKER,
    /** A remote endpoint is to be retried. The key is the time. */
    RETRY,
    /** A remote endpoint is blocked until something changes. The key is 10 less its priority. */
    BLOCKED;

    /** A dialog that has the task. */
    public record Item(long key, UUID handle) {}
}
