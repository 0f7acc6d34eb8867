package dev.parley.engine.store;

import dev.parley.BrokerException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The wording of failures that every store can meet. */
public final class StoreFailures {

    private StoreFailures() {}

    public static BrokerException deadlock(UUID group, @Nullable Throwable cause) {
        return new BrokerException(
                BrokerException.DEADLOCK,
                "Waiting for conversation group " + group + " was a deadlock, and this transaction is rolled back to"
                        + " break it. Run it again; taking groups in one order avoids deadlocks.",
                cause);
    }

    /** A wait stops when its transaction is cancelled, or its thread is interrupted. */
    public static BrokerException waitStopped(UUID group, boolean cancelled) {
        String why = cancelled ? "its transaction is being rolled back" : "the thread was interrupted";
        return new BrokerException(
                BrokerException.TRANSACTION_STATE,
                "The wait for conversation group " + group + " has stopped, because " + why + ".");
    }
}
