package dev.parley.engine.poison;

import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.node.Signals;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** The groups that this node keeps from its readers although they are not locked. Times are monotonic. Thread-safe. */
public final class RedeliveryDelays {

    /** A group is held while a rollback of it has yet to be counted, and after that until a time. */
    private record Hold(int service, int uncounted, long until) {}

    private final ConcurrentMap<UUID, Hold> holds = new ConcurrentHashMap<>();
    private final Signals signals;
    private final MonotonicClock clock;

    public RedeliveryDelays(Signals signals, MonotonicClock clock) {
        this.signals = signals;
        this.clock = clock;
    }

    /** A live view of the groups that are held. */
    Set<UUID> groups() {
        return Collections.unmodifiableSet(holds.keySet());
    }

    void holdUntilCounted(ConsumedMessages.Source source) {
        adjust(source, 1, 0);
    }

    void counted(ConsumedMessages.Source source, long until) {
        adjust(source, -1, until);
    }

    void holdUntil(ConsumedMessages.Source source, long until) {
        adjust(source, 0, until);
    }

    /** Holds the group until the next sweep, unless it is held already. */
    void holdUntilNextSweep(ConsumedMessages.Source source) {
        holds.putIfAbsent(source.group(), new Hold(source.service(), 0, 0));
    }

    /** The groups of these services that are held now. */
    List<UUID> groupsOf(Set<Integer> services) {
        return holds.entrySet().stream()
                .filter(held -> services.contains(held.getValue().service()))
                .map(Map.Entry::getKey)
                .toList();
    }

    void endPause(UUID group) {
        Hold hold = holds.get(group);
        if (hold != null && hold.uncounted() == 0 && holds.remove(group, hold)) {
            signals.arrived(hold.service());
        }
    }

    void releaseDue() {
        long now = clock.millis();
        holds.forEach((group, hold) -> {
            if (isOver(hold, now) && holds.remove(group, hold)) {
                signals.arrived(hold.service());
            }
        });
    }

    private void adjust(ConsumedMessages.Source source, int uncounted, long until) {
        long now = clock.millis();
        Hold result = holds.compute(source.group(), (group, old) -> {
            Hold hold = old == null
                    ? new Hold(source.service(), uncounted, until)
                    : new Hold(old.service(), old.uncounted() + uncounted, Math.max(old.until(), until));
            return isOver(hold, now) ? null : hold;
        });
        if (result == null) {
            signals.released(source.service());
        }
    }

    private static boolean isOver(Hold hold, long now) {
        return hold.uncounted() == 0 && hold.until() <= now;
    }
}
