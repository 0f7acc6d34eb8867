package dev.parley.sqlite;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.OpenWork;
import dev.parley.engine.store.StoreFailures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The group locks. Thread-safe.
 *
 * <p>A freed lock goes straight to its longest waiter, so a stream of claims cannot starve a sender. The transaction
 * whose wait would close a cycle is the victim of the deadlock.
 */
final class LockTable {

    /** One transaction. Its fields are used only under the table's monitor. */
    static final class Owner {
        private final Set<UUID> held = new HashSet<>();
        private final List<UUID> dialogs = new ArrayList<>();
        private @Nullable Lock awaited;
        private boolean cancelled;
        private @Nullable Thread thread;
        private @Nullable BranchId branch;
        private long since;

        private void take(UUID group) {
            if (held.isEmpty()) {
                since = System.currentTimeMillis();
            }
            held.add(group);
        }

        private OpenWork.Runner runner() {
            return branch != null ? OpenWork.Runner.of(branch) : OpenWork.Runner.of(requireNonNull(thread));
        }
    }

    private static final class Lock {
        final Deque<Owner> waiters = new ArrayDeque<>(0);
        Owner holder;

        Lock(Owner holder) {
            this.holder = holder;
        }
    }

    private final Map<UUID, Lock> locks = new HashMap<>();

    private record Read(Owner owner, int service) {}

    /** The last read of each dialog under its lock. A reader that has freed the lock early may not be the last. */
    private final Map<UUID, Read> reads = new HashMap<>();

    synchronized void read(Owner owner, UUID handle, int service) {
        Read earlier = reads.put(handle, new Read(owner, service));
        if (earlier == null || earlier.owner() != owner) {
            owner.dialogs.add(handle);
        }
    }

    synchronized Optional<Integer> serviceOfLocked(UUID handle) {
        return Optional.ofNullable(reads.get(handle)).map(Read::service);
    }

    synchronized boolean isLocked(UUID group) {
        return locks.containsKey(group);
    }

    synchronized boolean holds(Owner owner, UUID group) {
        return owner.held.contains(group);
    }

    synchronized Set<UUID> heldBy(Owner owner) {
        return Set.copyOf(owner.held);
    }

    synchronized boolean tryLock(Owner owner, UUID group) {
        if (locks.computeIfAbsent(group, free -> new Lock(owner)).holder != owner) {
            return false;
        }
        owner.take(group);
        owner.thread = Thread.currentThread();
        return true;
    }

    /** Returns false if the wait ran out. */
    synchronized boolean lock(Owner owner, UUID group, Duration wait) {
        if (tryLock(owner, group)) {
            return true;
        }
        if (wait.isZero()) {
            return false;
        }
        Lock lock = requireNonNull(locks.get(group));
        refuseCycle(owner, lock, group);
        lock.waiters.add(owner);
        owner.awaited = lock;
        owner.thread = Thread.currentThread();
        try {
            return awaitHandOver(owner, lock, group, System.nanoTime() + wait.toNanos());
        } finally {
            lock.waiters.remove(owner);
            owner.awaited = null;
        }
    }

    synchronized void unlock(Owner owner, UUID group) {
        if (owner.held.remove(group)) {
            handOver(group);
        }
    }

    synchronized void unlockAll(Owner owner) {
        owner.held.forEach(this::handOver);
        owner.held.clear();
        owner.dialogs.forEach(
                handle -> reads.computeIfPresent(handle, (same, read) -> read.owner() == owner ? null : read));
        owner.dialogs.clear();
    }

    synchronized void cancel(Owner owner) {
        owner.cancelled = true;
        if (owner.awaited != null) {
            notifyAll();
        }
    }

    synchronized void prepared(Owner owner, BranchId branch, long at) {
        owner.branch = branch;
        owner.since = Math.min(owner.since, at);
    }

    synchronized List<OpenWork.Holder> holders() {
        long now = System.currentTimeMillis();
        return locks.values().stream()
                .map(lock -> lock.holder)
                .distinct()
                .map(owner -> new OpenWork.Holder(
                        owner.runner(),
                        Duration.ofMillis(now - owner.since),
                        owner.held.stream().limit(OpenWork.MOST_GROUPS).toList(),
                        owner.held.stream()
                                .flatMap(group -> requireNonNull(locks.get(group)).waiters.stream())
                                .map(Owner::runner)
                                .toList()))
                .toList();
    }

    private boolean awaitHandOver(Owner owner, Lock lock, UUID group, long deadline) {
        while (lock.holder != owner) {
            long left = deadline - System.nanoTime();
            if (owner.cancelled) {
                throw StoreFailures.waitStopped(group, true);
            }
            if (left <= 0) {
                return false;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw StoreFailures.waitStopped(group, false);
            }
        }
        return true;
    }

    private void handOver(UUID group) {
        Lock lock = requireNonNull(locks.get(group));
        Owner next = lock.waiters.poll();
        if (next == null) {
            locks.remove(group);
        } else {
            lock.holder = next;
            next.take(group);
            next.awaited = null;
            notifyAll();
        }
    }

    private static void refuseCycle(Owner owner, Lock wanted, UUID group) {
        for (Lock lock = wanted; lock != null; lock = lock.holder.awaited) {
            if (lock.holder == owner) {
                throw StoreFailures.deadlock(group, null);
            }
        }
    }
}
