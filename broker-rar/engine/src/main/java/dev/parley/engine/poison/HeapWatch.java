package dev.parley.engine.poison;

import java.lang.ref.SoftReference;
import java.util.function.BooleanSupplier;

/**
 * Tells whether the heap has run out during a transaction, even if the application or its framework has swallowed the
 * error. Thread-safe.
 *
 * <p>The JVM clears every soft reference before it throws for a full heap, and otherwise spares one that is in use.
 */
final class HeapWatch {
    private SoftReference<Object> watched = new SoftReference<>(new Object());

    /** The result says whether the heap has run out since this call. */
    synchronized BooleanSupplier fromNow() {
        keepInUse();
        SoftReference<Object> current = watched;
        return () -> current.refersTo(null);
    }

    /** Call often, so that the JVM does not clear the reference for its age, and the {@link HeapReserve} is there. */
    synchronized void keepInUse() {
        HeapReserve.keep();
        if (watched.get() == null) {
            watched = new SoftReference<>(new Object());
        }
    }
}
