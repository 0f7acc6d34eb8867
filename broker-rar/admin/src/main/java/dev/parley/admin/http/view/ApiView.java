package dev.parley.admin.http.view;

import dev.parley.admin.Query;
import dev.parley.admin.http.exchange.Csv;
import dev.parley.admin.http.exchange.Request;
import dev.parley.admin.http.exchange.RequestArguments;
import dev.parley.admin.http.exchange.Response;
import dev.parley.admin.http.exchange.Role;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows that the API gives, as JSON or CSV. */
record ApiView<T>(ApiTable<T> table, Set<String> arguments, BiFunction<RequestArguments, Role, Query.Page<T>> source) {

    private static final int USUAL_PAGE = 100;
    private static final int LARGEST_PAGE = 10_000;

    private enum Format {
        JSON,
        CSV
    }

    /** A view that is small enough to be given whole. */
    static <T> ApiView<T> whole(ApiTable<T> table, Supplier<List<T>> rows) {
        return new ApiView<>(table, Set.of(), (arguments, role) -> Rows.whole(rows.get()));
    }

    static <T> ApiView<T> paged(
            ApiTable<T> table, Set<String> filters, BiFunction<RequestArguments, Role, Query<T>> query) {
        return paged(table, filters, query, query);
    }

    /** {@code light} has the same rows as {@code query}, without their bodies. */
    static <T> ApiView<T> paged(
            ApiTable<T> table,
            Set<String> filters,
            BiFunction<RequestArguments, Role, Query<T>> query,
            BiFunction<RequestArguments, Role, Query<T>> light) {
        return new ApiView<>(table, plus(filters, "size", "after"), (arguments, role) -> {
            Query<T> rows = query.apply(arguments, role);
            int size = arguments.values().number("size", USUAL_PAGE, 1, LARGEST_PAGE);
            Query.Page<T> page =
                    arguments.text("after").map(after -> rows.page(size, after)).orElseGet(() -> rows.page(size));
            // A short page can still name a next one, which is usually empty. Check, so that the client need not ask.
            boolean isLast = page.rows().size() < size
                    && page.next()
                            .map(next -> light.apply(arguments, role).page(1, next))
                            .filter(further ->
                                    further.rows().isEmpty() && further.next().isEmpty())
                            .isPresent();
            return isLast ? Rows.whole(page.rows()) : page;
        });
    }

    /** Pages through rows that are in memory, in the order of their keys. A key is unique, and never changes. */
    static <T> ApiView<T> keyed(
            ApiTable<T> table,
            Set<String> filters,
            Function<T, String> key,
            Function<RequestArguments, Stream<T>> rows) {
        return new ApiView<>(table, plus(filters, "size", "after"), (arguments, role) -> {
            int size = arguments.values().number("size", USUAL_PAGE, 1, LARGEST_PAGE);
            NavigableMap<String, T> all = new TreeMap<>();
            rows.apply(arguments).forEach(row -> all.put(key.apply(row), row));
            Collection<T> rest =
                    all.tailMap(arguments.text("after").orElse(""), false).values();
            List<T> page = rest.stream().limit(size).toList();
            return rest.size() > size ? new Rows<>(page, Optional.of(key.apply(page.get(size - 1)))) : Rows.whole(page);
        });
    }

    static Set<String> plus(Set<String> names, String... more) {
        Set<String> all = new HashSet<>(names);
        all.addAll(List.of(more));
        return all;
    }

    static boolean isCsv(RequestArguments given) {
        return given.optionalChoice("format", Format.class).orElse(Format.JSON) == Format.CSV;
    }

    Response answer(Request request, Role role) {
        RequestArguments given = RequestArguments.ofQuery(request, plus(arguments, "format"));
        boolean csv = isCsv(given);
        Query.Page<T> page = source.apply(given, role);
        List<Map<String, @Nullable Object>> rows = table.rows(page.rows(), role);
        if (csv) {
            Response file = Response.text(200, "text/csv", Csv.of(table.names(role), rows));
            return page.next().map(next -> file.with("Parley-Next", next)).orElse(file);
        }
        Map<String, @Nullable Object> answer = new LinkedHashMap<>();
        answer.put("rows", rows);
        answer.put("next", page.next().orElse(null));
        return Response.json(200, answer);
    }
}
