package dev.parley.engine.node;

import dev.parley.engine.store.StoreTime;
import dev.parley.engine.table.LeaseRow;
import java.time.InstantSource;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The leases by which the nodes of a shared store show that they are alive. Thread-safe.
 *
 * <p>Nobody can renew during an outage, so an expired lease counts only once the store has been reachable for a full
 * term.
 */
public final class NodeLeases {

    /** How often a node renews its lease and checks the others. */
    public static final long RENEW_MILLIS = 10_000;

    private static final long TERM_MILLIS = 60_000;

    /** Readings further apart than this mean an outage, a frozen node, or a step of the store's clock. */
    private static final long LONGEST_GAP_MILLIS = 25_000;

    private static final int REMOVED_AT_ONCE = 256;

    private final Leases leases;
    private final InstantSource clock;
    private final UUID node;

    /** By this node's clock, which is used only to time the renewals. */
    private long renewedAt;

    // This field and the next two are by the store's clock.
    private @Nullable Long firstReading;
    private long lastReading;
    private long lastOutage;

    public NodeLeases(Leases leases) {
        this.leases = leases;
        clock = leases.clock();
        node = leases.node();
    }

    /** Whether the holder of a node's lease still renews it. That ends well before the lease lapses. */
    public static boolean isBeingRenewed(LeaseRow lease, long now) {
        return now - (lease.expiresAt() - TERM_MILLIS) <= LONGEST_GAP_MILLIS;
    }

    /** This node's id, which is new at each start. */
    public UUID node() {
        return node;
    }

    /** Reads the store's clock, and records an outage if the reading shows one. */
    public synchronized long now() {
        StoreTime time = leases.time();
        if (firstReading == null) {
            firstReading = time.now();
        } else if (Math.abs(time.now() - lastReading) > LONGEST_GAP_MILLIS) {
            firstReading = time.now();
            lastOutage = time.now();
        }
        // A server start time in the future dates from before the clock stepped back, and is ignored.
        if (time.upSince() <= time.now()) {
            lastOutage = Math.max(lastOutage, time.upSince());
        }
        lastReading = time.now();
        return lastReading;
    }

    public synchronized long lastReading() {
        return lastReading;
    }

    /** Whether this node itself has been in contact for a full term, as of the last reading. */
    public synchronized boolean hasWatchedFullTerm() {
        return firstReading != null && lastReading - Math.max(firstReading, lastOutage) >= TERM_MILLIS;
    }

    /** Whether another node's lease has expired, with no outage known in the last term. */
    public synchronized boolean hasLapsed(UUID holder) {
        long now = now();
        return now - lastOutage >= TERM_MILLIS && leases.holderOf(holder, now).isEmpty();
    }

    public synchronized void renewIfDue() {
        if (Math.abs(clock.millis() - renewedAt) >= RENEW_MILLIS) {
            renew();
        }
    }

    public synchronized void renew() {
        long started = clock.millis();
        leases.hold(node, now() + TERM_MILLIS);
        renewedAt = started;
    }

    public synchronized void removeLapsed() {
        leases.expired(lastReading, REMOVED_AT_ONCE).stream()
                .filter(holder -> !holder.equals(node) && hasLapsed(holder))
                .forEach(leases::remove);
    }
}
