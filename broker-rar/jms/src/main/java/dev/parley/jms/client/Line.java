package dev.parley.jms.client;

import dev.parley.runtime.xa.BrokerConnection;
import java.util.function.Supplier;

/** One session's way to the broker. It is asked before each statement, so a container can enlist or swap the connection then. */
public interface Line extends Supplier<BrokerConnection> {
    /** Called once the connection is known to be in no transaction. A container throws if it should be in one. */
    default void allowOwnCommit() {}

    /** The session has closed. This may be called while its JTA transaction completes. */
    default void release() {}

    /** A line that always gives this connection. */
    static Line to(BrokerConnection connection) {
        return () -> connection;
    }
}
