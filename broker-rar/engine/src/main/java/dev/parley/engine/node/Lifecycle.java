package dev.parley.engine.node;

import dev.parley.BrokerException;

/** Whether the broker is still open. Thread-safe. */
public final class Lifecycle {

    private final String store;
    private volatile boolean closed;

    /** {@code store} says where the broker's store is, for the error. */
    public Lifecycle(String store) {
        this.store = store;
    }

    public void close() {
        closed = true;
    }

    public boolean isClosed() {
        return closed;
    }

    public void requireOpen() {
        if (closed) {
            throw closedError();
        }
    }

    public BrokerException closedError() {
        return new BrokerException(BrokerException.CLOSED, "The broker on " + store + " has been closed.");
    }
}
