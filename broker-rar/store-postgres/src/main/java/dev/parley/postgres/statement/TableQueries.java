package dev.parley.postgres.statement;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import dev.parley.postgres.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the rows of any {@link Table}. */
public final class TableQueries {

    private static final String WITHIN_BUDGET = """
        SELECT * FROM (
            SELECT *, row_number() OVER so_far AS place, sum(size) OVER so_far AS bytes
            FROM (SELECT %s, 0%s AS size FROM parley.%s WHERE id %s ? ORDER BY id LIMIT ?) page
            WINDOW so_far AS (ORDER BY id ROWS UNBOUNDED PRECEDING)) counted
        WHERE place = 1 OR bytes <= ? ORDER BY place""";

    private static final Map<Table<?>, String> COLUMNS = Tables.ALL.stream()
            .collect(Collectors.toMap(
                    table -> table,
                    table -> table.columns().stream()
                            .map(column -> column.type() == Table.Type.BYTES
                                    ? Bodies.orNull(column.name()) + " AS " + column.name()
                                    : column.name())
                            .collect(Collectors.joining(", "))));

    private TableQueries() {}

    public static <T extends Row> Optional<T> row(Sql sql, Table<T> table, UUID id) throws SQLException {
        return sql.present(row -> read(sql, table, row), select(table) + " WHERE id = ?", id).stream()
                .findFirst();
    }

    public static Optional<UUID> lastId(Sql sql, Table<?> table) throws SQLException {
        return sql.first(row -> Rows.uuid(row, "id"), "SELECT id FROM parley." + table + " ORDER BY id DESC LIMIT 1");
    }

    /** For a small table, in one snapshot. */
    public static <T extends Row> List<T> all(Sql sql, Table<T> table) throws SQLException {
        return sql.present(row -> read(sql, table, row), select(table));
    }

    public static <T extends Row> List<T> page(Sql sql, Table<T> table, @Nullable UUID after, Budget budget)
            throws SQLException {
        String size = table.columns().stream()
                .filter(column -> column.type() == Table.Type.BYTES)
                .map(column -> " + octet_length(" + column.name() + ")")
                .collect(Collectors.joining());
        return sql.present(
                row -> read(sql, table, row),
                WITHIN_BUDGET.formatted(COLUMNS.get(table), size, table, after == null ? ">=" : ">"),
                requireNonNullElse(after, StoreViews.FIRST),
                budget.count(),
                budget.bytes());
    }

    public static <T extends Row> List<StoreViews.Bodiless<T>> pageWithoutBodies(
            Sql sql, Table<T> table, @Nullable UUID after, int limit) throws SQLException {
        String columns = table.columns().stream()
                .map(column -> column.name().equals("body") ? "''::bytea" : column.name())
                .collect(Collectors.joining(", "));
        return sql.present(
                row -> {
                    int size = row.getInt("size");
                    return read(sql, table, row).map(found -> new StoreViews.Bodiless<>(found, size));
                },
                "SELECT %s, octet_length(body) AS size FROM parley.%s WHERE id %s ? ORDER BY id LIMIT ?"
                        .formatted(columns, table, after == null ? ">=" : ">"),
                requireNonNullElse(after, StoreViews.FIRST),
                limit);
    }

    private static String select(Table<?> table) {
        return "SELECT " + COLUMNS.get(table) + " FROM parley." + table;
    }

    /** Empty if the row has gone while a large value was being fetched. */
    private static <T extends Row> Optional<T> read(Sql sql, Table<T> table, ResultSet row) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>();
        for (Table.Column column : table.columns()) {
            Object value = row.getObject(values.size() + 1);
            if (value == null && column.type() == Table.Type.BYTES) {
                value = Bodies.fetch(sql, column.name(), "parley." + table + " WHERE id = ?", Rows.uuid(row, "id"))
                        .orElse(null);
                if (value == null) {
                    return Optional.empty();
                }
            }
            values.add(value);
        }
        return Optional.of(table.rowOf(values));
    }
}
