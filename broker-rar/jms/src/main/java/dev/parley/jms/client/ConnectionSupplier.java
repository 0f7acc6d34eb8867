package dev.parley.jms.client;

import dev.parley.runtime.session.BrokerConnection;
import java.util.function.Supplier;

/**
 * Gives a session its connection to the broker. It is asked before each statement, so that a container can enlist or
 * replace the connection then.
 */
public interface ConnectionSupplier extends Supplier<BrokerConnection> {
    /** A supplier that always gives this connection. */
    static ConnectionSupplier to(BrokerConnection connection) {
        return () -> connection;
    }
}
