package dev.parley.admin.http.view;

import dev.parley.admin.http.exchange.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a view. Each is listed explicitly, so that no field reaches the API or a role by accident. Immutable.
 */
record ApiTable<T>(List<Column<T>> columns) {

    record Column<T>(String name, Function<T, Object> value, boolean confidential) {}

    static <T> ApiTable<T> of(String name, Function<T, Object> value) {
        return new ApiTable<T>(List.of()).and(name, value);
    }

    ApiTable<T> and(String name, Function<T, Object> value) {
        return with(new Column<>(name, value, false));
    }

    /** A column that could quote a body, which only an admin gets. */
    ApiTable<T> confidential(String name, Function<T, Object> value) {
        return with(new Column<>(name, value, true));
    }

    List<String> names(Role role) {
        return shownTo(role).stream().map(Column::name).toList();
    }

    List<Map<String, @Nullable Object>> rows(List<T> found, Role role) {
        List<Column<T>> shown = shownTo(role);
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (T one : found) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            shown.forEach(column -> row.put(column.name(), plain(column.value().apply(one))));
            rows.add(row);
        }
        return rows;
    }

    private List<Column<T>> shownTo(Role role) {
        return columns.stream()
                .filter(column -> role == Role.ADMIN || !column.confidential())
                .toList();
    }

    private ApiTable<T> with(Column<T> column) {
        List<Column<T>> all = new ArrayList<>(columns);
        all.add(column);
        return new ApiTable<>(all);
    }

    /** A value as JSON and CSV hold it. */
    static @Nullable Object plain(Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.isPresent() ? plain(optional.get()) : null;
        }
        if (value instanceof OptionalInt number) {
            return number.isPresent() ? number.getAsInt() : null;
        }
        if (value instanceof OptionalLong number) {
            return number.isPresent() ? number.getAsLong() : null;
        }
        if (value instanceof OptionalDouble number) {
            return number.isPresent() ? number.getAsDouble() : null;
        }
        if (value instanceof Set<?> names) {
            return names.stream().map(String::valueOf).sorted().toList();
        }
        return value instanceof Duration time ? time.toMillis() : value;
    }
}
