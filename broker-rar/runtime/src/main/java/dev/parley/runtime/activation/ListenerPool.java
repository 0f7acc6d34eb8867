package dev.parley.runtime.activation;

import dev.parley.runtime.xa.BrokerConnection;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One listener's endpoints, which pass from reader to reader. Thread-safe.
 *
 * <p>WildFly runs the bean's constructor for each endpoint, and a queue that is often empty has a new reader for every
 * message. There are never more endpoints than there have been readers at once.
 */
final class ListenerPool {

    private static final Logger LOG = LoggerFactory.getLogger(ListenerPool.class);

    /** An endpoint, and the connection that it enlists. */
    record Station(BrokerConnection connection, ListenerEndpoint endpoint) {}

    private final Supplier<BrokerConnection> connections;
    private final ListenerEndpoint.Factory endpoints;
    private final Deque<Station> spare = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    ListenerPool(Supplier<BrokerConnection> connections, ListenerEndpoint.Factory endpoints) {
        this.connections = connections;
        this.endpoints = endpoints;
    }

    /** Work at a station. */
    interface Shift {
        void at(Station station) throws Exception;
    }

    /** A shift that throws may have stopped in the middle of a delivery, so its endpoint is not used again. */
    void lend(Shift shift) throws Exception {
        Station station = take();
        try {
            shift.at(station);
        } catch (Exception | Error e) {
            release(station);
            throw e;
        }
        spare.push(station);
        if (closed) {
            close();
        }
    }

    /** One that is still lent is released when it comes back. */
    void close() {
        closed = true;
        for (Station station = spare.poll(); station != null; station = spare.poll()) {
            release(station);
        }
    }

    private Station take() throws Exception {
        for (Station station = spare.poll(); station != null; station = spare.poll()) {
            if (!station.endpoint().isOutdated()) {
                return station;
            }
            release(station);
        }
        BrokerConnection connection = connections.get();
        return new Station(connection, endpoints.create(connection));
    }

    private static void release(Station station) {
        try {
            station.endpoint().release();
        } catch (RuntimeException e) {
            LOG.warn("The container could not release a listener's endpoint. No message is affected.", e);
        }
    }
}
