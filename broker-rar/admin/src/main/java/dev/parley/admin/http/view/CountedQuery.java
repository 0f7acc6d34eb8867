package dev.parley.admin.http.view;

import dev.parley.admin.Query;
import dev.parley.admin.http.exchange.HttpStatusException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Pages through rows that have no key, by counting them from the start. A row that goes meanwhile shifts the later pages. */
record CountedQuery<T>(Supplier<Stream<T>> source) implements Query<T> {

    @Override
    public Page<T> page(int size) {
        return page(size, "0");
    }

    @Override
    public Page<T> page(int size, String next) {
        if (!next.matches("[0-9]{1,15}")) {
            throw HttpStatusException.badRequest(
                    "'" + next + "' names no page of this view. Pass the 'next' of the page before.");
        }
        long before = Long.parseLong(next);
        List<T> rows = stream().skip(before).limit(size + 1L).toList();
        return rows.size() > size
                ? new Rows<>(rows.subList(0, size), Optional.of(String.valueOf(before + size)))
                : Rows.whole(rows);
    }

    @Override
    public Stream<T> stream() {
        return source.get();
    }
}
