package dev.parley.runtime.activation;

import dev.parley.runtime.session.BrokerConnection;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one listener's idle endpoints for its next readers. Thread-safe.
 *
 * <p>WildFly runs the bean's constructor for each new endpoint, and a queue that is often empty starts a reader for
 * each message. So endpoints are used again. There are never more of them than there have been readers at one time.
 */
final class ListenerPool {

    private static final Logger LOG = LoggerFactory.getLogger(ListenerPool.class);

    /** An endpoint, and the connection that it enlists. */
    record Entry(BrokerConnection connection, ListenerEndpoint endpoint) {}

    private final Supplier<BrokerConnection> connections;
    private final ListenerEndpoint.Factory endpoints;
    private final Deque<Entry> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    ListenerPool(Supplier<BrokerConnection> connections, ListenerEndpoint.Factory endpoints) {
        this.connections = connections;
        this.endpoints = endpoints;
    }

    /** What a reader does with an endpoint. */
    interface Use {
        void accept(Entry entry) throws Exception;
    }

    /**
     * Lends an endpoint. If its user throws, it may be in the middle of a delivery, so it is released and not used
     * again.
     */
    void lend(Use use) throws Exception {
        Entry entry = take();
        try {
            use.accept(entry);
        } catch (Exception | Error e) {
            release(entry);
            throw e;
        }
        idle.push(entry);
        if (closed) {
            close();
        }
    }

    /** Releases the idle endpoints. One that is in use is released when it comes back. */
    void close() {
        closed = true;
        for (Entry entry = idle.poll(); entry != null; entry = idle.poll()) {
            release(entry);
        }
    }

    private Entry take() throws Exception {
        for (Entry entry = idle.poll(); entry != null; entry = idle.poll()) {
            if (!entry.endpoint().isOutdated()) {
                return entry;
            }
            release(entry);
        }
        BrokerConnection connection = endpoints.connect(connections.get());
        return new Entry(connection, endpoints.create(connection));
    }

    private static void release(Entry entry) {
        try {
            entry.endpoint().release();
        } catch (RuntimeException e) {
            LOG.warn("The container could not release a listener's endpoint. No message is affected.", e);
        }
    }
}
