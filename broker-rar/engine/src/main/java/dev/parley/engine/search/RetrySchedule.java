package dev.parley.engine.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.UUID;

/**
 * The deferrals whose end sends this node no signal, such as a lock on another node. Each is tried again after as long
 * as it has lasted so far, and a search tries only some. So a search's cost does not depend on their number.
 */
final class RetrySchedule {

    /**
     * One deferral's next try.
     *
     * @param key the group or dialog that it is about
     * @param since when the first try failed
     * @param timed whether it is known to last until {@code dueAt}
     */
    record Retry(UUID key, Deferral deferral, long since, long dueAt, boolean timed, long number) {}

    /** Up to this many are all tried by every search. */
    private static final int FEW = 16;

    private static final int MOST_FOR_ONE_SEARCH = 64;
    static final long LONGEST_WAIT_MILLIS = 5_000;

    private static final Comparator<Retry> BY_TIME =
            Comparator.comparingLong(Retry::dueAt).thenComparingLong(Retry::number);

    private final Map<UUID, Retry> byKey = new HashMap<>();
    private final NavigableSet<Retry> timed = new TreeSet<>(BY_TIME);
    private final NavigableSet<Retry> polled = new TreeSet<>(BY_TIME);
    private long added;

    int size() {
        return byKey.size();
    }

    /** The key's deferral, which is tried again after a wait that grows with the time {@code since}. */
    Deferral poll(UUID key, long since, long now) {
        return schedule(key, since, now + Math.min(now - since, LONGEST_WAIT_MILLIS), false);
    }

    /** The key's deferral, which is tried again at this time. */
    Deferral at(UUID key, long dueAt) {
        return schedule(key, dueAt, dueAt, true);
    }

    List<Retry> takeDue(long now) {
        List<Retry> due = new ArrayList<>();
        take(timed, now, Integer.MAX_VALUE, due);
        take(polled, polled.size() <= FEW ? Long.MAX_VALUE : now, MOST_FOR_ONE_SEARCH, due);
        return due;
    }

    private void take(NavigableSet<Retry> from, long dueBy, int most, List<Retry> due) {
        for (int taken = 0; taken < most && !from.isEmpty() && from.first().dueAt() <= dueBy; taken++) {
            due.add(from.first());
            remove(from.first());
        }
    }

    /** If the key has a retry already, the earlier of the two times holds. */
    private Deferral schedule(UUID key, long since, long dueAt, boolean isTimed) {
        Retry old = byKey.get(key);
        if (old != null && old.dueAt() <= dueAt) {
            return old.deferral();
        }
        if (old != null) {
            remove(old);
        }
        Retry retry = new Retry(key, old == null ? new Deferral() : old.deferral(), since, dueAt, isTimed, added++);
        byKey.put(key, retry);
        (isTimed ? timed : polled).add(retry);
        return retry.deferral();
    }

    private void remove(Retry retry) {
        byKey.remove(retry.key());
        (retry.timed() ? timed : polled).remove(retry);
    }
}
