package dev.parley.engine.poison;

import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/**
 * Heap that is kept for the rollbacks after it has run out. A transaction that has filled the heap frees it only by its
 * rollback, which needs some itself. There is one reserve for the JVM. Thread-safe.
 */
public final class HeapReserve {

    /** At least one of the collector's regions, as it may not allocate from less. */
    private static final int BYTES =
            (int) Math.max(1 << 20, Math.min(Runtime.getRuntime().maxMemory() / 1_024, 32 << 20));

    private static volatile byte @Nullable [] reserve;

    /** Cleared when the heap runs out, as in {@link HeapWatch}. */
    private static volatile SoftReference<Object> watched = new SoftReference<>(new Object());

    private HeapReserve() {}

    /** Call first in whatever leads to a rollback. It allocates nothing. */
    public static void releaseIfRunOut() {
        if (watched.get() == null) {
            reserve = null;
        }
    }

    /** Takes the reserve, or takes it again, once the heap has plenty of room. Call it often. */
    static void keep() {
        Runtime runtime = Runtime.getRuntime();
        if ((watched.get() == null || reserve == null)
                && runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory() > 4L * BYTES) {
            watched = new SoftReference<>(new Object());
            if (reserve == null) {
                reserve = new byte[BYTES];
            }
        }
    }
}
