package dev.parley.engine;

import dev.parley.engine.store.Span;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    /** {@code deliveries} is 0 for messages that were put back before the application saw them. */
    synchronized void add(List<Span> rolledBack, int deliveries) {
        for (Span span : rolledBack) {
            Count old = counts.remove(span.handle());
            counts.put(
                    span.handle(),
                    old == null || old.upTo() < span.first()
                            ? new Count(span.last(), deliveries)
                            : new Count(Math.max(old.upTo(), span.last()), old.deliveries() + deliveries));
            if (counts.size() > MOST_DIALOGS) {
                counts.remove(counts.keySet().iterator().next());
            }
            any = true;
        }
    }

    int of(UUID handle, long sequence) {
        return any ? find(handle, sequence).map(Count::deliveries).orElse(0) : 0;
    }

    boolean wasPutBack(UUID handle, long sequence) {
        return find(handle, sequence).filter(count -> count.deliveries() == 0).isPresent();
    }

    private synchronized Optional<Count> find(UUID handle, long sequence) {
        return Optional.ofNullable(counts.get(handle)).filter(count -> sequence <= count.upTo());
    }
}
