package dev.parley.postgres;

import dev.parley.engine.listing.ListingChanges;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.connection.UnbrokenContact;
import java.sql.Array;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Knows up to which arrival number every message has been committed or rolled back. Numbers are drawn before the commit,
 * so the last one is settled only when the transactions that were writing at that time have ended. Thread-safe.
 *
 * <p>A branch that is in doubt can stay for hours, so it is not waited for. When it ends, messages may be anywhere.
 */
final class SettledArrivals {

    /** Searches start afresh this often, in case the tables were changed in a way that Parley cannot see. */
    private static final long REFRESH_NANOS = Duration.ofMinutes(10).toNanos();

    private static final int WRITERS_PER_SEARCH = 8;

    /** One answer of the database. A null among the writers is one that has no transaction id yet. */
    private record Sample(
            long lastArrival, long unparks, Set<@Nullable String> writers, Set<@Nullable String> inDoubt) {}

    /** {@code seenAt} is the number of answers that had been received, with the one that this is from. */
    private record Unsettled(long lastArrival, Set<@Nullable String> writers, long seenAt) {}

    private final UnbrokenContact contact;

    /** The writers that are not waited for, each with its {@code seenAt}. */
    private final Map<String, Long> ignored = new HashMap<>();

    private @Nullable Unsettled unsettled;
    private long answers;
    private long settled;
    private long unparks;
    private long version;
    private long freshSince = System.nanoTime();
    private long freshAt;
    private long listWritersAt;

    SettledArrivals(UnbrokenContact contact) {
        this.contact = contact;
    }

    ListingChanges changesSince(Sql sql, long sinceVersion) throws SQLException {
        long askedAt;
        long known;
        boolean listsWriters;
        synchronized (this) {
            startAfreshIfNeeded();
            askedAt = answers;
            known = settled;
            listsWriters = answers >= listWritersAt;
        }
        Sample sample = sql.first(
                        row -> new Sample(
                                row.getLong(1), row.getLong(2), idsIn(row.getArray(3)), idsIn(row.getArray(4))),
                        "SELECT * FROM parley.open_writers(?)",
                        listsWriters ? known : Long.MAX_VALUE)
                .orElseThrow();
        synchronized (this) {
            answers++;
            if (askedAt >= freshAt) {
                apply(sample, askedAt, known, listsWriters);
            }
            return new ListingChanges(version, settled, version != sinceVersion, List.of());
        }
    }

    /** After a crash or a failover, the database may draw numbers again that had counted as settled. */
    private void startAfreshIfNeeded() {
        long age = System.nanoTime() - freshSince;
        if (age > REFRESH_NANOS || !contact.hasLasted(Duration.ofNanos(age))) {
            startAfresh();
        }
    }

    private void startAfresh() {
        freshSince = System.nanoTime();
        freshAt = ++answers;
        settled = 0;
        unsettled = null;
        ignored.clear();
        version++;
    }

    /** An answer says that a transaction has ended only if it was asked for after that transaction had been seen. */
    private void apply(Sample sample, long askedAt, long known, boolean listsWriters) {
        if (sample.lastArrival() < known) {
            startAfresh();
            return;
        }
        boolean doubtEnded = ignored.entrySet()
                .removeIf(writer ->
                        writer.getValue() <= askedAt && !sample.inDoubt().contains(writer.getKey()));
        if (doubtEnded || sample.unparks() > unparks) {
            unparks = Math.max(unparks, sample.unparks());
            version++;
        }
        if (listsWriters && sample.lastArrival() > known && !sample.writers().contains(null)) {
            settle(sample, askedAt);
        }
    }

    private void settle(Sample sample, long askedAt) {
        // Listing the writers costs more the more there are, so it is then done less often.
        listWritersAt = answers + sample.writers().size() / WRITERS_PER_SEARCH;
        Set<@Nullable String> writers = new HashSet<>();
        for (String writer : sample.writers()) {
            if (writer != null && sample.inDoubt().contains(writer)) {
                ignored.putIfAbsent(writer, answers);
            } else {
                writers.add(writer);
            }
        }
        Unsettled earlier = unsettled;
        if (writers.isEmpty()) {
            settled = Math.max(settled, sample.lastArrival());
        } else if (earlier == null || earlier.lastArrival() <= settled) {
            unsettled = new Unsettled(sample.lastArrival(), writers, answers);
        } else if (earlier.seenAt() <= askedAt && Collections.disjoint(earlier.writers(), writers)) {
            settled = earlier.lastArrival();
            unsettled = new Unsettled(sample.lastArrival(), writers, answers);
        }
    }

    private static Set<@Nullable String> idsIn(@Nullable Array ids) throws SQLException {
        return ids == null ? new HashSet<>() : new HashSet<>(Arrays.asList((String[]) ids.getArray()));
    }
}
