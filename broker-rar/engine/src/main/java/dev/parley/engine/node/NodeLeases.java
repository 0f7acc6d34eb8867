package dev.parley.engine.node;

import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Note;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTime;
import dev.parley.engine.store.StoreTransaction;
import java.time.InstantSource;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The leases by which the nodes of a shared store show that they are alive. Thread-safe.
 *
 * <p>They are written and judged by the store's clock, as the nodes' clocks may differ. Nobody can renew during an
 * outage, so an expired lease counts only once the store has been reachable for a full term.
 */
public final class NodeLeases {

    /** How often a lease is renewed, and the others are looked at. */
    public static final long RENEW_MILLIS = 10_000;

    private static final long TERM_MILLIS = 60_000;

    /** Readings further apart than this mean an outage, a frozen node, or a step of the store's clock. */
    private static final long LONGEST_GAP_MILLIS = 25_000;

    private static final int REMOVED_AT_ONCE = 256;

    private final Store store;
    private final InstantSource clock;
    private final UUID node;

    /** By this node's clock, which only paces the renewals. */
    private long renewedAt;

    // By the store's clock.
    private @Nullable Long firstReading;
    private long lastReading;
    private long lastOutage;

    public NodeLeases(Store store, InstantSource clock, UUID node) {
        this.store = store;
        this.clock = clock;
        this.node = node;
    }

    /** This node. It is new at each start. */
    public UUID node() {
        return node;
    }

    /** Reads the store's clock, which also shows whether contact has been unbroken. */
    public synchronized long now() {
        StoreTime time = store.time().orElseGet(() -> new StoreTime(clock.millis(), 0));
        if (firstReading == null) {
            firstReading = time.now();
        } else if (Math.abs(time.now() - lastReading) > LONGEST_GAP_MILLIS) {
            firstReading = time.now();
            lastOutage = time.now();
        }
        // A start in the future was timed before the clock stepped back.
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
        return now - lastOutage >= TERM_MILLIS
                && read(holder).map(lease -> new Fields(lease).number() <= now).orElse(true);
    }

    public synchronized void renewIfDue() {
        if (Math.abs(clock.millis() - renewedAt) >= RENEW_MILLIS) {
            renew();
        }
    }

    public synchronized void renew() {
        long started = clock.millis();
        write(node, Fields.encode(new byte[0], now() + TERM_MILLIS));
        renewedAt = started;
    }

    public synchronized void removeLapsed() {
        store.views().notes(Note.Kind.LEASE, null, Budget.of(REMOVED_AT_ONCE)).stream()
                .filter(lease -> lease.value() != null && new Fields(lease.value()).number() <= lastReading)
                .map(Note::id)
                .filter(holder -> !holder.equals(node) && hasLapsed(holder))
                .forEach(holder -> write(holder, null));
    }

    private Optional<Content> read(UUID holder) {
        StoreTransaction transaction = store.begin();
        try {
            return transaction.note(Note.Kind.LEASE, holder);
        } finally {
            transaction.rollback();
        }
    }

    private void write(UUID holder, @Nullable Content until) {
        Changes changes = new Changes();
        changes.notes().add(new Note(Note.Kind.LEASE, holder, until));
        store.begin().commit(changes);
    }
}
