package dev.parley.admin.http.view;

import dev.parley.admin.Query;
import java.util.List;
import java.util.Optional;

/** A page of rows. */
record Rows<T>(List<T> rows, Optional<String> next) implements Query.Page<T> {

    static <T> Rows<T> whole(List<T> rows) {
        return new Rows<>(rows, Optional.empty());
    }
}
