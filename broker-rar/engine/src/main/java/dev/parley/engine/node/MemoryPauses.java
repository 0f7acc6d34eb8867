package dev.parley.engine.node;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How long a group waits after the heap has run out for its messages. The pause doubles with each such attempt in a
 * row, as a message may never fit. It is kept in memory, since it says nothing about another node's heap. Thread-safe.
 */
public final class MemoryPauses {
    private static final long FIRST_MILLIS = 1_000;
    private static final long LONGEST_MILLIS = 60_000;

    /** Losing an entry only shortens a pause. */
    private static final int MOST_GROUPS = 10_000;

    private final Map<UUID, Long> lastPauses = new ConcurrentHashMap<>();

    /** Records such an attempt, and returns the pause in milliseconds. */
    public long next(UUID group) {
        if (lastPauses.size() >= MOST_GROUPS && !lastPauses.containsKey(group)) {
            lastPauses.clear();
        }
        return lastPauses.merge(group, FIRST_MILLIS, (last, first) -> Math.min(2 * last, LONGEST_MILLIS));
    }

    public boolean isEmpty() {
        return lastPauses.isEmpty();
    }

    public void succeeded(UUID group) {
        lastPauses.remove(group);
    }
}
