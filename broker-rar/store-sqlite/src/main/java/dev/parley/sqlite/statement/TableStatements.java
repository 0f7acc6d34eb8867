package dev.parley.sqlite.statement;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import dev.parley.sqlite.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and writes the rows of any {@link Table}. */
public final class TableStatements {

    private record Statements(String put, String delete, String byId, String page) {

        static Statements of(Table<?> table) {
            String values = table.columns().stream().map(column -> "?").collect(Collectors.joining(", "));
            String size = table.columns().stream()
                    .filter(column -> column.type() == Table.Type.BYTES)
                    .map(column -> " + length(" + column.name() + ")")
                    .collect(Collectors.joining());
            String select = "SELECT %s, 0%s FROM %s WHERE ".formatted(table.columnList(), size, table);
            return new Statements(
                    "INSERT OR REPLACE INTO %s (%s) SELECT %s%s"
                            .formatted(
                                    table,
                                    table.columnList(),
                                    values,
                                    Tables.OF_GROUPS.contains(table)
                                            ? " WHERE EXISTS (" + Queries.SERVICE_OF_GROUP + ")"
                                            : ""),
                    "DELETE FROM " + table + " WHERE id = ?",
                    select + "id = ?",
                    select + "id > ? ORDER BY id");
        }
    }

    private static final Map<String, Statements> BY_TABLE =
            Tables.ALL.stream().collect(Collectors.toMap(Table::name, Statements::of));

    /** The tables that have a row for a group that is now empty. One query is cheaper than a DELETE for each. */
    private static final String LEFT_BY_GROUP = Tables.OF_GROUPS.stream()
            .map(table -> "SELECT '%1$s' FROM %1$s WHERE id = ?1".formatted(table))
            .collect(Collectors.joining(
                    " UNION ALL ", "SELECT * FROM (", ") WHERE NOT EXISTS (" + Queries.SERVICE_OF_GROUP + ")"));

    private TableStatements() {}

    /** The write's first parameter is the table's name. */
    public static Write writeOf(RowChange change) {
        Row row = change.row();
        if (row == null) {
            return Write.Step.DELETE_ROW.with(change.table().name(), change.id());
        }
        List<@Nullable Object> parameters = new ArrayList<>();
        parameters.add(change.table().name());
        parameters.addAll(change.table().valuesOf(row));
        return new Write(Write.Step.PUT_ROW, parameters);
    }

    public static <T extends Row> Optional<T> row(Sql sql, Table<T> table, UUID id) throws SQLException {
        return sql.first(row -> read(table, row), of(table.name()).byId(), id);
    }

    public static Optional<UUID> lastId(Sql sql, Table<?> table) throws SQLException {
        return sql.first(row -> Sql.uuid(row, 1), "SELECT id FROM " + table + " ORDER BY id DESC LIMIT 1");
    }

    public static <T extends Row> List<T> page(Sql sql, Table<T> table, @Nullable UUID after, Budget budget)
            throws SQLException {
        int size = table.columns().size() + 1;
        byte[] from = after == null ? new byte[0] : Sql.bytes(after);
        try (ResultSet rows = sql.query(of(table.name()).page(), (Object) from)) {
            List<T> page = new ArrayList<>();
            for (long bytes = 0;
                    rows.next() && budget.admits(page.size(), bytes, rows.getLong(size));
                    bytes += rows.getLong(size)) {
                page.add(read(table, rows));
            }
            return page;
        }
    }

    public static <T extends Row> List<StoreViews.Bodiless<T>> pageWithoutBodies(
            Sql sql, Table<T> table, @Nullable UUID after, int limit) throws SQLException {
        String columns = table.columns().stream()
                .map(column -> column.name().equals("body") ? "x''" : column.name())
                .collect(Collectors.joining(", "));
        return sql.list(
                row -> new StoreViews.Bodiless<>(
                        read(table, row), row.getInt(table.columns().size() + 1)),
                "SELECT %s, length(body) FROM %s WHERE id > ? ORDER BY id LIMIT ?".formatted(columns, table),
                after == null ? new byte[0] : Sql.bytes(after),
                limit);
    }

    static int put(Sql sql, List<@Nullable Object> parameters) throws SQLException {
        return sql.update(
                of(parameters.get(0)).put(),
                parameters.subList(1, parameters.size()).toArray());
    }

    static int delete(Sql sql, List<@Nullable Object> parameters) throws SQLException {
        return sql.update(of(parameters.get(0)).delete(), parameters.get(1));
    }

    static int dropIfEmpty(Sql sql, List<@Nullable Object> group) throws SQLException {
        List<String> tables = sql.list(row -> row.getString(1), LEFT_BY_GROUP, group.get(0));
        for (String table : tables) {
            sql.update(of(table).delete(), group.get(0));
        }
        return tables.size();
    }

    private static Statements of(@Nullable Object table) {
        return requireNonNull(BY_TABLE.get(table), "Bug: there is no such table");
    }

    private static <T extends Row> T read(Table<T> table, ResultSet row) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>();
        for (Table.Column column : table.columns()) {
            values.add(value(row, values.size() + 1, column.type()));
        }
        return table.rowOf(values);
    }

    private static @Nullable Object value(ResultSet row, int place, Table.Type type) throws SQLException {
        Object value = switch (type) {
            case ID -> row.getBytes(place) == null ? null : Sql.uuid(row, place);
            case TEXT -> row.getString(place);
            case INTEGER -> row.getInt(place);
            case LONG -> row.getLong(place);
            case FLAG -> row.getBoolean(place);
            case BYTES -> row.getBytes(place);
        };
        return row.wasNull() ? null : value;
    }
}
