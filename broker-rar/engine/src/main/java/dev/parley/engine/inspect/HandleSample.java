package dev.parley.engine.inspect;

import dev.parley.engine.model.Handles;
import dev.parley.engine.store.StoreViews;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/**
 * Takes a bounded sample of rows that are ordered by dialog handle, or all of them if they are few.
 *
 * <p>Handles grow with time, so the first pages alone would show only the oldest dialogs. The sample therefore also
 * takes a page at each of about a dozen ages.
 */
final class HandleSample {
    private static final Duration GREATEST_AGE = Duration.ofDays(1024);
    private static final Duration LEAST_AGE = Duration.ofSeconds(5);

    private HandleSample() {}

    /** {@code pageAfter} gives up to {@code size} rows that follow a handle. */
    static <T> List<T> of(long now, int size, Function<UUID, List<T>> pageAfter, Function<T, UUID> handle) {
        Map<UUID, T> rows = new LinkedHashMap<>();
        UUID last = StoreViews.FIRST;
        for (Duration age = GREATEST_AGE; age.compareTo(LEAST_AGE) > 0; age = age.dividedBy(4)) {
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
}
