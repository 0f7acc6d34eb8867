package dev.parley.runtime.activation;

import dev.parley.Delivery;
import dev.parley.runtime.session.BrokerConnection;

/**
 * A listener as its container presents it, used by one reader at a time. For each delivery the reader calls {@link
 * #before}, {@link #onDelivery} unless there is nothing to deliver, and then {@link #after}.
 */
public interface ListenerEndpoint {

    /** Makes an endpoint when a reader needs one and none is idle. */
    interface Factory {

        /** A transacted endpoint enlists this connection's resource. */
        ListenerEndpoint create(BrokerConnection connection) throws Exception;

        /** The connection for a new endpoint, which may join its transactions in a way of its own. */
        default BrokerConnection connect(BrokerConnection plain) {
            return plain;
        }

        /** Names the listener to operators. */
        default String listenerName() {
            return "listener";
        }
    }

    /** Thrown from any method here if the container is stopping or suspended, which is no fault of the message. */
    final class UnavailableException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        public UnavailableException(Throwable cause) {
            super(cause);
        }
    }

    /** Whether {@link #before} starts a transaction. If not, the reader wraps the delivery in a local one. */
    default boolean isTransacted() {
        return false;
    }

    default void before() throws Exception {}

    void onDelivery(Delivery delivery);

    /** Finishes what {@link #before} started. A transaction must roll back if the delivery has failed. */
    default void after(boolean failed) throws Exception {}

    /** Whether a new endpoint would differ from this one. If so, this one is released and not used again. */
    default boolean isOutdated() {
        return false;
    }

    default void release() {}
}
