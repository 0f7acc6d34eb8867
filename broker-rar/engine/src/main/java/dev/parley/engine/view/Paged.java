package dev.parley.engine.view;

import dev.parley.BrokerException;
import dev.parley.admin.Query;
import dev.parley.engine.error.ArgumentChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query that is paged by the key of the last row. */
record Paged<T>(Source<T> source) implements Query<T> {

    private static final int LARGEST_PAGE = 10_000;
    private static final int STREAM_PAGE = 1_000;
    private static final long FILLED_BYTES = 1 << 20;

    interface Source<T> {
        /** Throws {@link IllegalArgumentException} for a key that it did not give. */
        Page<T> read(@Nullable String after, int size);
    }

    record Rows<T>(List<T> rows, Optional<String> next) implements Page<T> {}

    /** Fewer rows than {@code full} mean that there are no more. */
    static <S, T> Page<T> page(List<S> found, int full, Function<S, Object> key, Function<S, T> row) {
        return some(found, full, key, one -> Optional.of(row.apply(one)));
    }

    /** As {@link #page(List, int, Function, Function)}, but leaves out the items for which {@code row} is empty. */
    static <S, T> Page<T> some(List<S> found, int full, Function<S, Object> key, Function<S, Optional<T>> row) {
        Optional<String> next = found.size() < full
                ? Optional.empty()
                : Optional.of(key.apply(found.get(found.size() - 1)).toString());
        return new Rows<>(found.stream().map(row).flatMap(Optional::stream).toList(), next);
    }

    /**
     * For a source that leaves rows out, or has several parts. It reads on until a page is full or its rows weigh enough.
     *
     * @param bytes how much memory a row's body takes
     */
    static <T> Query<T> filled(Source<T> source, ToLongFunction<T> bytes) {
        return new Paged<>((after, size) -> {
            Page<T> part = source.read(after, size);
            List<T> rows = new ArrayList<>(part.rows());
            while (rows.size() < size
                    && part.next().isPresent()
                    && rows.stream().mapToLong(bytes).sum() < FILLED_BYTES) {
                part = source.read(part.next().get(), size - rows.size());
                rows.addAll(part.rows());
            }
            return new Rows<>(List.copyOf(rows), part.next());
        });
    }

    /** Merges pages that each start after the same id. Of rows with one id, the first is kept. */
    static <S> List<S> firstById(List<S> rows, Function<S, UUID> id, int size) {
        // As text, ids are in the order of their bytes, as the stores have them.
        Map<String, S> inOrder = new TreeMap<>();
        rows.forEach(row -> inOrder.putIfAbsent(id.apply(row).toString(), row));
        return inOrder.values().stream().limit(size).toList();
    }

    @Override
    public Page<T> page(int size) {
        return read(null, checked(size));
    }

    @Override
    public Page<T> page(int size, String next) {
        try {
            return read(next, checked(size));
        } catch (IllegalArgumentException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "'" + next + "' names no page of this query. Pass what next() returned.",
                    e);
        }
    }

    @Override
    public Stream<T> stream() {
        Page<T> end = new Rows<>(List.of(), Optional.empty());
        return Stream.iterate(
                        page(STREAM_PAGE),
                        page -> !page.rows().isEmpty(),
                        page -> page.next().map(next -> page(STREAM_PAGE, next)).orElse(end))
                .flatMap(page -> page.rows().stream());
    }

    /** A source that leaves rows out may find none on a page, which is not the end. */
    private Page<T> read(@Nullable String after, int size) {
        Page<T> page = source.read(after, size);
        while (page.rows().isEmpty() && page.next().isPresent()) {
            page = source.read(page.next().get(), size);
        }
        return page;
    }

    private static int checked(int size) {
        if (size < 1 || size > LARGEST_PAGE) {
            throw ArgumentChecks.invalid("A page cannot have " + size + " rows. Ask for 1 to " + LARGEST_PAGE + ".");
        }
        return size;
    }
}
