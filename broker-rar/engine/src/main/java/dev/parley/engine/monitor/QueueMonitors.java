package dev.parley.engine.monitor;

import dev.parley.admin.ActivatedTask;
import dev.parley.admin.QueueMonitor;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.Queue;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** What this node has seen of each queue's readers. Thread-safe. */
public final class QueueMonitors {

    /** If no RECEIVE has found the queue empty for this long, another reader is asked for. */
    private static final long GROWTH_MILLIS = 5_000;

    /**
     * QUEUE_ACTIVATION is repeated if no RECEIVE follows within this time, so that a dead subscriber cannot stall the
     * queue.
     */
    public static final long REPEAT_MILLIS = 60_000;

    /** Closing it removes the listener, waiting statement or task that was registered. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    private record Task(long id, String queue, String listener, String user, Instant startedAt)
            implements ActivatedTask {}

    private record Row(
            String queue,
            State state,
            Optional<Instant> lastEmptyAt,
            Optional<Instant> lastActivatedAt,
            int tasksWaiting)
            implements QueueMonitor {}

    private static final class Watch {
        final AtomicInteger listeners = new AtomicInteger();
        final AtomicInteger waiting = new AtomicInteger();
        final LongAdder idleReads = new LongAdder();
        volatile QueueMonitor.State state = QueueMonitor.State.INACTIVE;
        volatile long lastEmptyAt;
        volatile long lastReadAt;
        volatile long lastConsumerAt;
        volatile long lastActivatedAt;
    }

    private final InstantSource clock;
    private final Map<Integer, Watch> watches = new ConcurrentHashMap<>();

    // A sweep looks only at the queues in these two sets, so that idle ones cost it nothing.
    private final Set<Integer> notInactive = ConcurrentHashMap.newKeySet();
    private final Set<Integer> recentlyRead = ConcurrentHashMap.newKeySet();

    private final Map<Long, Task> tasks = new ConcurrentHashMap<>();
    private final AtomicLong lastTask = new AtomicLong();

    public QueueMonitors(InstantSource clock) {
        this.clock = clock;
    }

    /** Registers a listener on the queue. */
    public Registration listening(int queue) {
        return count(queue, watch(queue).listeners);
    }

    /** Whether a listener on this node serves the queue. */
    public boolean hasListener(int queue) {
        return watch(queue).listeners.get() > 0;
    }

    /** Registers a statement that waits for the queue's messages. */
    public Registration waiting(int queue) {
        return count(queue, watch(queue).waiting);
    }

    /** Registers a running reader of a listener. */
    public Registration running(Queue queue, String listener, String user) {
        Task task = new Task(lastTask.incrementAndGet(), queue.name().toString(), listener, user, clock.instant());
        tasks.put(task.id(), task);
        watch(queue.id()).lastActivatedAt = clock.millis();
        return () -> tasks.remove(task.id());
    }

    /**
     * Records a RECEIVE. {@code idle} means that it had no filter and found nothing, which shows that there are enough
     * readers.
     */
    public void received(int queue, boolean idle) {
        Watch watch = watch(queue);
        watch.state = QueueMonitor.State.RECEIVES_OCCURRING;
        watch.lastReadAt = clock.millis();
        if (idle) {
            watch.lastEmptyAt = watch.lastReadAt;
            watch.idleReads.increment();
        }
        mark(notInactive, queue);
        mark(recentlyRead, queue);
    }

    /** How often a reader has found nothing to receive. */
    public long idleReads(int queue) {
        Watch watch = watches.get(queue);
        return watch == null ? 0 : watch.idleReads.sum();
    }

    /** As {@link #received}, for a JMS consumer. It does not register, but reads every few seconds while it listens. */
    public void consumed(int queue, boolean idle) {
        received(queue, idle);
        Watch watch = watch(queue);
        watch.lastConsumerAt = watch.lastReadAt;
    }

    /** Whether the queue has a listener or a waiting statement, or has had a JMS consumer after the given time. */
    boolean isServed(int queue, long since) {
        Watch watch = watch(queue);
        return watch.listeners.get() + watch.waiting.get() > 0 || watch.lastConsumerAt > since;
    }

    /** Makes the monitors of the queues with no work inactive. Called by the sweeper. */
    public void deactivateUnless(IntPredicate hasWork) {
        for (int queue : List.copyOf(notInactive)) {
            if (!hasWork.test(queue)) {
                notInactive.remove(queue);
                Optional.ofNullable(watches.get(queue)).ifPresent(watch -> watch.state = QueueMonitor.State.INACTIVE);
            }
        }
    }

    /** Whether a queue that has work could use one more reader. */
    public boolean needsReader(int queue) {
        Watch watch = watch(queue);
        long now = clock.millis();
        return watch.waiting.get() == 0
                && switch (watch.state) {
                    case INACTIVE -> true;
                    case NOTIFIED -> now - watch.lastActivatedAt >= REPEAT_MILLIS;
                    case RECEIVES_OCCURRING ->
                        now - Math.max(watch.lastActivatedAt, watch.lastEmptyAt) >= GROWTH_MILLIS;
                };
    }

    /** Records a QUEUE_ACTIVATION event. Call before sending it, as a RECEIVE may follow at once. */
    public void notified(int queue) {
        Watch watch = watch(queue);
        watch.lastActivatedAt = clock.millis();
        watch.state = QueueMonitor.State.NOTIFIED;
        mark(notInactive, queue);
    }

    /** When each queue was last read. The time is now for a queue on which a listener or a statement is waiting. */
    Map<Integer, Long> lastRead(Catalog catalog) {
        return lastRead(catalog.queues().all());
    }

    /** As {@link #lastRead(Catalog)}, for the queues whose time may have changed since the last call. */
    Map<Integer, Long> takeRecentReads(Catalog catalog) {
        List<Queue> queues = new ArrayList<>();
        for (int queue : List.copyOf(recentlyRead)) {
            recentlyRead.remove(queue);
            Watch watch = watches.get(queue);
            if (watch != null && watch.waiting.get() + watch.listeners.get() > 0) {
                recentlyRead.add(queue);
            }
            if (catalog.queues().has(queue)) {
                queues.add(catalog.queues().get(queue));
            }
        }
        return lastRead(queues);
    }

    private Map<Integer, Long> lastRead(Collection<Queue> queues) {
        Map<Integer, Long> times = new HashMap<>();
        for (Queue queue : queues) {
            Watch watch = watch(queue.id());
            if (watch.waiting.get() > 0
                    || (watch.listeners.get() > 0 && queue.activation().servesListeners())) {
                times.put(queue.id(), clock.millis());
            } else if (watch.lastReadAt > 0) {
                times.put(queue.id(), watch.lastReadAt);
            }
        }
        return times;
    }

    public void forgetDropped(Catalog catalog) {
        Stream.of(watches.keySet(), recentlyRead)
                .forEach(queues -> queues.removeIf(queue -> catalog.hasDropped(catalog.queues(), queue)));
    }

    public List<ActivatedTask> tasks() {
        return tasks.values().stream()
                .sorted(Comparator.comparingLong(Task::id))
                .<ActivatedTask>map(task -> task)
                .toList();
    }

    public List<QueueMonitor> rows(Catalog catalog, Set<Integer> servicesWithMessages) {
        return catalog.queues().all().stream()
                .filter(queue -> catalog.options().enabled() && queue.enabled() && isWatched(catalog, queue))
                .map(queue -> row(queue, !Collections.disjoint(catalog.servicesOn(queue.id()), servicesWithMessages)))
                .toList();
    }

    private boolean isWatched(Catalog catalog, Queue queue) {
        return queue.activation().runsProcedure()
                || (queue.activation().enabled() && watch(queue.id()).listeners.get() > 0)
                || !catalog.notificationsOf(queue.id(), EventNotification.Event.QUEUE_ACTIVATION)
                        .isEmpty();
    }

    private QueueMonitor row(Queue queue, boolean hasMessages) {
        Watch watch = watch(queue.id());
        QueueMonitor.State busy =
                watch.state == QueueMonitor.State.INACTIVE ? QueueMonitor.State.NOTIFIED : watch.state;
        return new Row(
                queue.name().toString(),
                hasMessages ? busy : QueueMonitor.State.INACTIVE,
                time(watch.lastEmptyAt),
                time(watch.lastActivatedAt),
                watch.waiting.get());
    }

    private Watch watch(int queue) {
        return watches.computeIfAbsent(queue, unused -> new Watch());
    }

    private static void mark(Set<Integer> queues, int queue) {
        // Reading first keeps busy threads from contending for the entry's lock.
        if (!queues.contains(queue)) {
            queues.add(queue);
        }
    }

    private Registration count(int queue, AtomicInteger counter) {
        counter.incrementAndGet();
        mark(recentlyRead, queue);
        AtomicBoolean open = new AtomicBoolean(true);
        return () -> counter.addAndGet(open.getAndSet(false) ? -1 : 0);
    }

    private static Optional<Instant> time(long millis) {
        return millis == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
    }
}
