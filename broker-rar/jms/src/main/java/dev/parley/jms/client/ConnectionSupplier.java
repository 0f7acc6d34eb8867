package dev.parley.jms.client;

import dev.parley.runtime.xa.BrokerConnection;
import java.util.function.Supplier;

/** One session's way to the broker. It is asked before each statement, so a container can enlist or swap the connection then. */
public interface ConnectionSupplier extends Supplier<BrokerConnection> {
    /** A line that always gives this connection. */
    static ConnectionSupplier to(BrokerConnection connection) {
        return () -> connection;
    }
}
