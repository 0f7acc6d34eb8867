package dev.parley.engine;

import dev.parley.engine.store.Span;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * This node's latest deliveries that were rolled back and not counted as failures. JMS must still show such a message as
 * redelivered. Thread-safe.
 */
final class UncountedDeliveries {

    private static final int MOST_DIALOGS = 10_000;

    /** How often a dialog's messages up to a sequence number were delivered. */
    private record Count(long upTo, int deliveries) {}

    private final Map<UUID, Count> counts = new LinkedHashMap<>();
    private volatile boolean any;

    synchronized void add(List<Span> rolledBack) {
        for (Span span : rolledBack) {
            Count old = counts.remove(span.handle());
            counts.put(
                    span.handle(),
                    old == null || old.upTo() < span.first()
                            ? new Count(span.last(), 1)
                            : new Count(Math.max(old.upTo(), span.last()), old.deliveries() + 1));
            if (counts.size() > MOST_DIALOGS) {
                counts.remove(counts.keySet().iterator().next());
            }
            any = true;
        }
    }

    int of(UUID handle, long sequence) {
        if (!any) {
            return 0;
        }
        synchronized (this) {
            Count count = counts.get(handle);
            return count == null || count.upTo() < sequence ? 0 : count.deliveries();
        }
    }
}
