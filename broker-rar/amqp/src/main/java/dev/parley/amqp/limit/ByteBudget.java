package dev.parley.amqp.limit;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Bounds the bytes that all connections have in the heap for one purpose. Each has a small allowance of its own, so that
 * others' large messages never hold up its small ones. Thread-safe.
 */
public final class ByteBudget {
    public static final int ALLOWANCE = 128 << 10;

    private final long shared;

    /** The accounts that are past their allowance, in the order in which they passed it. */
    private final Set<Account> past = new LinkedHashSet<>();

    private final Set<Account> waiting = new LinkedHashSet<>();
    private long excess;

    /** {@code shared} is what the accounts may have beyond their allowances. */
    public ByteBudget(long shared) {
        this.shared = shared;
    }

    public long shared() {
        return shared;
    }

    /** One connection's part. */
    public final class Account {
        private final Runnable wake;
        private long used;
        private boolean closed;

        /** {@code wake} is run when bytes have been freed after a refusal. It must not block. */
        public Account(Runnable wake) {
            this.wake = wake;
        }

        /** Whether some of its allowance is left. */
        public boolean hasAllowance() {
            synchronized (ByteBudget.this) {
                return answer(used < ALLOWANCE);
            }
        }

        /** Whether it may go on with a message that has begun. The first in line always may, so that some message gets finished. */
        public boolean mayGrow() {
            synchronized (ByteBudget.this) {
                Account first = past.isEmpty() ? this : past.iterator().next();
                return answer(used <= ALLOWANCE || first == this || excess - first.excess() < shared);
            }
        }

        /** Whether {@link #tryAdd} would succeed. */
        public boolean fits(long bytes) {
            synchronized (ByteBudget.this) {
                return answer(used + bytes <= 2L * ALLOWANCE || past.isEmpty() || excess + bytes <= shared);
            }
        }

        public boolean tryAdd(long bytes) {
            synchronized (ByteBudget.this) {
                boolean fits = fits(bytes);
                change(fits ? bytes : 0);
                return fits;
            }
        }

        /** {@code bytes} is negative for those that are freed. */
        public void add(long bytes) {
            List<Account> woken = List.of();
            synchronized (ByteBudget.this) {
                boolean frees = bytes < 0 && used >= ALLOWANCE;
                change(bytes);
                if (frees && !waiting.isEmpty()) {
                    woken = List.copyOf(waiting);
                    waiting.clear();
                }
            }
            woken.forEach(account -> account.wake.run());
        }

        /** Frees all its bytes. It counts none from now on. */
        public void close() {
            synchronized (ByteBudget.this) {
                waiting.remove(this);
                add(-used);
                closed = true;
            }
        }

        private boolean answer(boolean yes) {
            if (!yes && !closed) {
                waiting.add(this);
            }
            return yes;
        }

        private void change(long bytes) {
            excess -= excess();
            used += closed ? 0 : bytes;
            excess += excess();
            if (excess() > 0) {
                past.add(this);
            } else {
                past.remove(this);
            }
        }

        private long excess() {
            return Math.max(0, used - ALLOWANCE);
        }
    }
}
