package dev.parley.engine.store;

import dev.parley.engine.model.Delivered;
import java.util.List;

/** Stores failed attempts with their messages. */
public interface FailureCounter {

    /**
     * Counts one failed attempt against each message that is still in its queue, and stores its deliveries as {@link
     * Store#countDeliveries} does. Waits for no group lock.
     */
    List<FailureCount> recordFailure(List<Delivered> messages, long failedAt, String cause);
}
