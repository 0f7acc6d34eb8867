package dev.parley.admin;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Rows in a fixed order, read a page at a time. Each page is as of the moment that it was read. Immutable. */
public interface Query<T> {

    /** Some of a query's rows. */
    interface Page<T> {

        /** The rows. Large bodies can make them fewer than were asked for. */
        List<T> rows();

        /** What to pass for the next page, which may turn out empty; nothing if this is the last. */
        Optional<String> next();
    }

    /** The first page, of 1 to 10,000 rows. */
    Page<T> page(int size);

    /** The page after the one whose {@link Page#next()} is given. */
    Page<T> page(int size, String next);

    /** All the rows, read as they are needed. */
    Stream<T> stream();
}
