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

    public static BrokerException waitStopped(UUID group, String why) {
        return new BrokerException(
                BrokerException.TRANSACTION_STATE,
                "The wait for conversation group " + group + " has stopped, because " + why + ".");
    }
}
