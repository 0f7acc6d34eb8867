package dev.parley.engine.search;

import dev.parley.engine.listing.Listing;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * This node's search positions. Consumers with the same filter share one, so a consumer that lives for one message goes
 * on where the last one stopped. Losing a position costs one reading of its queue. Thread-safe.
 */
public final class SearchPositions {

    /** What searches must have in common to share a position. */
    record Key(Set<Integer> services, Set<Integer> contracts, UUID filter) {

        Key(Listing listing, UUID filter) {
            this(listing.services(), listing.contracts(), filter);
        }
    }

    private record Kept(SearchPosition position, long usedAt) {}

    private static final int MOST = 4_096;
    private static final long IDLE_MILLIS = 600_000;

    private final InstantSource clock;

    /** The least recently used first. */
    private final Map<Key, Kept> positions = new LinkedHashMap<>();

    public SearchPositions(InstantSource clock) {
        this.clock = clock;
    }

    synchronized boolean has(Key key) {
        return positions.containsKey(key);
    }

    synchronized SearchPosition of(Key key) {
        Kept old = positions.remove(key);
        Kept kept = new Kept(old == null ? new SearchPosition() : old.position(), clock.millis());
        positions.put(key, kept);
        dropIdle();
        return kept.position();
    }

    synchronized void drop(Key key) {
        positions.remove(key);
    }

    /** Drops the positions that no search has used lately. */
    public synchronized void dropIdle() {
        for (Iterator<Kept> oldest = positions.values().iterator(); oldest.hasNext(); oldest.remove()) {
            if (clock.millis() - oldest.next().usedAt() < IDLE_MILLIS && positions.size() <= MOST) {
                return;
            }
        }
    }
}
