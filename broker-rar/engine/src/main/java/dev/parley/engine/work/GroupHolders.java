package dev.parley.engine.work;

import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.node.Activity;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which of this node's transactions holds which conversation group. The store does the locking. Thread-safe. */
public final class GroupHolders {

    /** A transaction, as others see it. */
    public interface Holder {

        /** The thread that ran its last statement; null once the transaction no longer depends on that thread. */
        @Nullable
        Thread thread();

        /** The remote client that it works for, in words; null if there is none. */
        @Nullable
        String client();

        /** The database's process that holds its locks; 0 if there is none. */
        int process();

        /** Whether it has been prepared for so long that an operator may have forced it, and so freed its groups. */
        boolean mayHaveBeenForced();

        /** Rolls it back for an operator. Returns false unless it was active. */
        boolean evict(String reason);
    }

    private final Duration lockTimeout;
    private final Activity activity;
    private final Map<UUID, Holder> holders = new ConcurrentHashMap<>();

    private final Map<Integer, Integer> countsByService = new ConcurrentHashMap<>();

    private final OverdueDelays overdue = new OverdueDelays();
    private volatile Set<UUID> reserved = Set.of();

    public GroupHolders(Duration lockTimeout, Activity activity) {
        this.lockTimeout = lockTimeout;
        this.activity = activity;
    }

    public @Nullable Holder of(UUID group) {
        return holders.get(group);
    }

    /** A live view, by group. */
    public Map<UUID, Holder> all() {
        return Collections.unmodifiableMap(holders);
    }

    /** The groups that this node's searches pass over, so that background work gets its turn at them. */
    public Set<UUID> reserved() {
        return reserved;
    }

    public void reserveOnly(Set<UUID> groups) {
        reserved = Set.copyOf(groups);
    }

    public OverdueDelays overdue() {
        return overdue;
    }

    /** How many stored groups of these services are held. */
    public int countIn(Set<Integer> services) {
        int count = 0;
        for (int service : services) {
            count += countsByService.getOrDefault(service, 0);
        }
        return count;
    }

    void count(int service, int more) {
        countsByService.merge(service, more, (old, added) -> old + added == 0 ? null : old + added);
    }

    void add(UUID group, Holder holder) {
        holders.put(group, holder);
    }

    void remove(UUID group, Holder holder) {
        holders.remove(group, holder);
    }

    /** Runs {@code lock} with the lock timeout, and refuses the statement if that gives no result. */
    <T> T lock(UUID group, Function<Duration, Optional<T>> lock) {
        return lock.apply(lockTimeout)
                .orElseThrow(() -> BrokerErrors.lockTimeout(group, lockTimeout, describeHolder(group)));
    }

    /** As {@link #lock}, for a group that is known to be held by another transaction. */
    <T> T await(UUID group, Holder waiter, Function<Duration, Optional<T>> lock) {
        refuseSelfDeadlock(group, waiter);
        return activity.waitingForLock(() -> lock(group, lock));
    }

    /** Waiting for a transaction that only this thread can finish would never end. */
    void refuseSelfDeadlock(UUID group, Holder waiter) {
        Holder holder = holders.get(group);
        if (holder != null && holder != waiter && Thread.currentThread().equals(holder.thread())) {
            throw BrokerErrors.heldOnThisThread(group);
        }
    }

    private String describeHolder(UUID group) {
        Holder holder = holders.get(group);
        if (holder != null && holder.client() != null) {
            return "the transaction of " + holder.client();
        }
        Thread thread = holder == null ? null : holder.thread();
        return thread == null
                ? "a transaction that is prepared, or runs on another node"
                : "a transaction on thread '" + thread.getName() + "'";
    }
}
