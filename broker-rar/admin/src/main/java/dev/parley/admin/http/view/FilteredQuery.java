package dev.parley.admin.http.view;

import dev.parley.admin.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of a query that pass a test for which the store has no index. A page's cost is bounded, so it can be short or empty. */
record FilteredQuery<T>(Query<T> all, Predicate<T> test) implements Query<T> {

    private static final int READ_AT_ONCE = 1_000;
    private static final int MOST_READS = 50;

    @Override
    public Page<T> page(int size) {
        return read(size, Optional.empty());
    }

    @Override
    public Page<T> page(int size, String next) {
        return read(size, Optional.of(next));
    }

    @Override
    public Stream<T> stream() {
        return all.stream().filter(test);
    }

    private Page<T> read(int size, Optional<String> start) {
        List<T> rows = new ArrayList<>();
        Optional<String> after = start;
        int reads = 0;
        do {
            Page<T> part = unfiltered(READ_AT_ONCE, after);
            List<T> found = part.rows();
            OptionalInt surplus = IntStream.range(0, found.size())
                    .filter(i -> test.test(found.get(i)))
                    .skip(size - rows.size())
                    .findFirst();
            if (surplus.isPresent()) {
                // Only the query can name the place before the first row that does not fit.
                part = unfiltered(surplus.getAsInt(), after);
            }
            part.rows().stream().filter(test).forEach(rows::add);
            after = part.next();
        } while (rows.size() < size && after.isPresent() && ++reads < MOST_READS);
        return new Rows<>(rows, after);
    }

    private Page<T> unfiltered(int size, Optional<String> after) {
        return after.map(next -> all.page(size, next)).orElseGet(() -> all.page(size));
    }
}
