package dev.parley.admin.diagnosis;

import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.model.Handles;
import dev.parley.engine.remote.TransmissionChecks;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/**
 * What the checks of one diagnosis share.
 *
 * @param patience what has lasted less long may be normal work
 * @param visiting whether this node is open only to ask, and so may lack the port and the keys of those that serve
 */
record CheckContext(Engine engine, Catalog catalog, long now, Duration patience, boolean visiting) {

    private static final Duration OLDEST_WINDOW = Duration.ofDays(1024);
    private static final Duration YOUNGEST_WINDOW = Duration.ofSeconds(5);

    boolean isOverdue(Duration age) {
        return age.compareTo(patience) >= 0;
    }

    boolean isOverdue(long since) {
        return isOverdue(Duration.ofMillis(now - since));
    }

    TransmissionChecks holdups() {
        return engine.remote().orElseThrow().holdups();
    }

    <T> T reading(Function<StoreTransaction, T> reads) {
        StoreTransaction store = engine.store().begin();
        try {
            return reads.apply(store);
        } finally {
            store.rollback();
        }
    }

    /**
     * A bounded sample of rows that are ordered by handle: all of them if they are few. Handles grow with time, so it
     * takes the oldest pages and one at each of a dozen ages, and many old dialogs do not hide the recent ones.
     *
     * @param pageAfter gives up to {@code size} rows
     */
    <T> List<T> sample(int size, Function<UUID, List<T>> pageAfter, Function<T, UUID> handle) {
        Map<UUID, T> rows = new LinkedHashMap<>();
        UUID last = StoreViews.FIRST;
        for (Duration age = OLDEST_WINDOW; age.compareTo(YOUNGEST_WINDOW) > 0; age = age.dividedBy(4)) {
            List<T> next = pageAfter.apply(last);
            next.forEach(row -> rows.put(handle.apply(row), row));
            if (next.size() < size) {
                break;
            }
            last = handle.apply(next.get(size - 1));
            long from = now - age.toMillis();
            if (Handles.begunAt(last) < from) {
                pageAfter.apply(Handles.firstAt(from)).forEach(row -> rows.put(handle.apply(row), row));
            }
        }
        return List.copyOf(rows.values());
    }

    /** A length of time, roughly. */
    static String words(Duration time) {
        if (time.toMinutes() < 2) {
            return Math.max(0, time.toSeconds()) + " s";
        }
        if (time.toHours() < 2) {
            return time.toMinutes() + " minutes";
        }
        return time.toDays() < 2 ? time.toHours() + " hours" : time.toDays() + " days";
    }

    Router router() {
        return engine.catalogs().router(catalog, engine.clock().millis());
    }
}
