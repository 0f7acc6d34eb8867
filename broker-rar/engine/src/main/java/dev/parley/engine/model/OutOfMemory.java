package dev.parley.engine.model;

import dev.parley.BrokerException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises an {@link OutOfMemoryError} in whatever a driver, a container or the application has wrapped it. */
public final class OutOfMemory {
    private OutOfMemory() {}

    /** Looks at the failure, its causes and what they have suppressed. */
    public static boolean isBehind(@Nullable Throwable failure) {
        if (failure == null) {
            return false;
        }
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Throwable> left = new ArrayDeque<>(Set.of(failure));
        for (Throwable next = left.poll(); next != null; next = left.poll()) {
            if (next instanceof OutOfMemoryError) {
                return true;
            }
            if (seen.add(next)) {
                Collections.addAll(left, next.getSuppressed());
                if (next.getCause() != null) {
                    left.add(next.getCause());
                }
            }
        }
        return false;
    }

    /** The error for a store whose driver has run out of heap. */
    public static BrokerException inStore(Object store, Throwable cause) {
        return new BrokerException(
                BrokerException.STORE_FAILED,
                "The JVM ran out of memory while it used %s. The store is intact. %s".formatted(store, remedy()),
                cause);
    }

    public static String remedy() {
        return "If that goes on, give the JVM more than its %d MiB of heap, with -Xmx."
                .formatted(Runtime.getRuntime().maxMemory() >> 20);
    }
}
