package dev.parley.engine.node;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the bytes of the large bodies that a broker's readers and its transport have in the heap. Thread-safe.
 *
 * <p>A reader asks for a share before it loads such bodies. If it is refused, it receives nothing and keeps a place in
 * line for as long as it asks again. So it waits between statements, where timeouts and shutdown apply as usual.
 *
 * <p>Nobody waits for ever, whatever the holders wait for:
 *
 * <ul>
 *   <li>The readers together, and each direction of the transport, can always have one body of any size.
 *   <li>A thread that receives again gives its share back first, unless it is a listener's.
 *   <li>A share lapses soon after its bodies were handed to the application, unless a listener has them.
 *   <li>A listener may need the locks of a waiting transaction, so such transactions pass the limit one at a time.
 *   <li>A listener may need another listener, so a line that stands still moves by one, at growing intervals.
 * </ul>
 */
public final class BodyBudget {
    /** A body is copied on its way, and the application needs most of the heap for itself. */
    private static final int PARTS_OF_HEAP = 8;

    private static final long LAPSE_MILLIS = 5_000;
    private static final long STANDSTILL_MILLIS = 30_000;
    private static final long PLACE_KEPT_MILLIS = 1_000;
    private static final long RECHECK_MILLIS = 200;

    private enum Phase {
        LOADING,
        HANDED_OVER,
        WITH_LISTENER
    }

    /** The bytes that one thread has taken. */
    public final class Share {
        private final Thread thread = Thread.currentThread();
        private final long bytes;
        private final boolean beyondLimit;
        private long since;

        private Phase phase = Phase.LOADING;

        private Share(long bytes, boolean beyondLimit, long now) {
            this.bytes = bytes;
            this.beyondLimit = beyondLimit;
            since = now;
        }

        /** Call when the bodies have been loaded, or have failed to load. */
        public void handOver() {
            synchronized (BodyBudget.this) {
                phase = Phase.HANDED_OVER;
                since = clock.millis();
            }
        }

        /** Does nothing if it has been given back, or while a listener has the bodies. For any thread. */
        public void giveBack() {
            change(() -> phase == Phase.HANDED_OVER && shares.remove(this));
        }
    }

    /** A listener's use of its thread's share. Closing it gives the share back. */
    public interface Use extends AutoCloseable {
        @Override
        void close();
    }

    private record Request(long bytes, int service, boolean holdsLocks, long since, long askedAt) {}

    private final long limit;
    private final MonotonicClock clock;
    private final IntConsumer wake;
    private final List<Share> shares = new ArrayList<>();
    private final Map<Thread, Request> line = new LinkedHashMap<>();

    /** The threads whose last receive was refused. */
    private final Set<Thread> refused = new HashSet<>();

    private final Map<Direction, Long> inTransit = new EnumMap<>(Direction.class);

    /** False while there is no share and no line, so that readers of small messages take no lock here. */
    private volatile boolean active;

    /** The ways in which bodies travel between brokers. */
    public enum Direction {
        OUTBOUND,
        INBOUND
    }

    /** {@code wake} tells the readers of a service to try again. */
    public BodyBudget(long limit, MonotonicClock clock, IntConsumer wake) {
        this.limit = limit;
        this.clock = clock;
        this.wake = wake;
    }

    /** The limit for this JVM's heap. */
    public static long limitForHeap() {
        return Runtime.getRuntime().maxMemory() / PARTS_OF_HEAP;
    }

    /** Call at each attempt to receive: the thread has finished with what it received before. */
    public void startReceive() {
        if (active) {
            change(() -> {
                refused.remove(Thread.currentThread());
                return shares.removeIf(
                        share -> share.thread == Thread.currentThread() && share.phase == Phase.HANDED_OVER);
            });
        }
    }

    /**
     * Gives the thread a share if it is its turn, and otherwise keeps its place in line.
     *
     * @param service whose readers are woken when the turn has come
     * @param holdsLocks whether the thread's transaction stays open while it waits
     */
    public @Nullable Share takeOrQueue(long bytes, int service, boolean holdsLocks) {
        Thread thread = Thread.currentThread();
        Share share;
        synchronized (this) {
            long now = expire();
            Request earlier = line.get(thread);
            Request request = new Request(bytes, service, holdsLocks, earlier == null ? now : earlier.since(), now);
            line.put(thread, request);
            active = true;
            if (!isTurnOf(thread, request, now)) {
                refused.add(thread);
                return null;
            }
            share = grant(bytes, now);
        }
        leaveLine();
        return share;
    }

    /** Gives the thread a share if that passes nobody and fits. */
    public synchronized @Nullable Share tryTake(long bytes) {
        long now = expire();
        return line.isEmpty() && hasRoomForReader(bytes) ? grant(bytes, now) : null;
    }

    /** If the thread's last receive was refused, waits a short while for its turn and returns true. */
    public boolean awaitTurnIfRefused() throws InterruptedException {
        if (!active) {
            return false;
        }
        Thread thread = Thread.currentThread();
        synchronized (this) {
            boolean wasRefused = refused.remove(thread);
            Request request = line.get(thread);
            if (wasRefused && request != null && !isTurnOf(thread, request, expire())) {
                TimeUnit.MILLISECONDS.timedWait(this, RECHECK_MILLIS);
            }
            return wasRefused;
        }
    }

    /** For a thread that will not ask again. */
    public void leaveLine() {
        if (active) {
            change(() -> {
                refused.remove(Thread.currentThread());
                return line.remove(Thread.currentThread()) != null;
            });
        }
    }

    /** The share for what the thread has just received, if that needed one. */
    public @Nullable Share lastShare() {
        if (!active) {
            return null;
        }
        synchronized (this) {
            return shares.stream()
                    .filter(share -> share.thread == Thread.currentThread() && share.phase == Phase.HANDED_OVER)
                    .findFirst()
                    .orElse(null);
        }
    }

    /** Keeps the share for what the thread has just received, for as long as a listener works with it. */
    public Use keepForListener() {
        Share share = lastShare();
        if (share == null) {
            return () -> {};
        }
        synchronized (this) {
            share.phase = Phase.WITH_LISTENER;
        }
        return () -> change(() -> shares.remove(share));
    }

    /** How many readers wait for their turn. */
    public synchronized int waiting() {
        expire();
        return line.size();
    }

    /** Records the bytes of the bodies that the transport holds now. */
    public void inTransit(Direction direction, long bytes) {
        change(() -> requireNonNullElse(inTransit.put(direction, bytes), 0L) > bytes);
    }

    /** Whether the transport may hold one more body besides those that it has. It passes no reader. */
    public synchronized boolean hasRoomInTransit(long bytes) {
        expire();
        return line.isEmpty() && fits(bytes);
    }

    private Share grant(long bytes, long now) {
        Share share = new Share(bytes, !hasRoomForReader(bytes), now);
        shares.add(share);
        active = true;
        return share;
    }

    private boolean isTurnOf(Thread thread, Request request, long now) {
        boolean first = line.keySet().stream().findFirst().orElse(null) == thread;
        return (first && (hasRoomForReader(request.bytes()) || standsStill(request, now)))
                || mayPassLimit(thread, request, now);
    }

    private boolean mayPassLimit(Thread thread, Request request, long now) {
        boolean insideListener =
                shares.stream().anyMatch(share -> share.thread == thread && share.phase == Phase.WITH_LISTENER);
        return (insideListener || (request.holdsLocks() && now - request.since() >= LAPSE_MILLIS))
                && shares.stream().noneMatch(share -> share.beyondLimit && share.phase != Phase.WITH_LISTENER);
    }

    private boolean standsStill(Request request, long now) {
        long movedAt = shares.stream().mapToLong(share -> share.since).reduce(request.since(), Math::max);
        long passed = shares.stream().filter(share -> share.beyondLimit).count();
        return (now - movedAt) >> passed >= STANDSTILL_MILLIS;
    }

    private boolean hasRoomForReader(long bytes) {
        return shares.isEmpty() || fits(bytes);
    }

    private boolean fits(long bytes) {
        long taken = shares.stream().mapToLong(share -> share.bytes).sum()
                + inTransit.values().stream().mapToLong(Long::longValue).sum();
        return taken + bytes <= limit;
    }

    /** Drops the lapsed shares and places. Returns the time. */
    private long expire() {
        long now = clock.millis();
        shares.removeIf(share ->
                !share.thread.isAlive() || (share.phase == Phase.HANDED_OVER && now - share.since >= LAPSE_MILLIS));
        line.values().removeIf(request -> now - request.askedAt() >= PLACE_KEPT_MILLIS);
        refused.retainAll(line.keySet());
        active = !shares.isEmpty() || !line.isEmpty();
        return now;
    }

    /** Makes a change, which returns whether it has freed anything. If so, wakes those whose turn has come. */
    private void change(BooleanSupplier frees) {
        List<Integer> services = new ArrayList<>(0);
        synchronized (this) {
            boolean freed = frees.getAsBoolean();
            long now = expire();
            if (freed) {
                line.forEach((thread, request) -> {
                    if (isTurnOf(thread, request, now)) {
                        services.add(request.service());
                    }
                });
                notifyAll();
            }
        }
        // Outside the monitor, as a signal can start a reader.
        services.forEach(wake::accept);
    }
}
