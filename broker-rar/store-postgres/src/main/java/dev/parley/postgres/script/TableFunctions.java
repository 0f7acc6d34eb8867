package dev.parley.postgres.script;

import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Generates the functions that write the rows of each {@link Table}. They are functions because only those can force
 * their plans onto the indexes.
 */
public final class TableFunctions {

    /**
     * The first array says for each row whether it is written or deleted. The others are the columns, and a deleted row
     * needs only its id.
     */
    private static final String WRITER = """

        CREATE FUNCTION parley.%1$s(bool[], %3$s) RETURNS void {function} AS $$
        BEGIN
            {check settings}
            FOR i IN 1 .. cardinality($1) LOOP
                IF NOT $1[i] THEN
                    DELETE FROM parley.%2$s WHERE id = $2[i];
                ELSIF %4$s THEN
                    INSERT INTO parley.%2$s (%5$s) VALUES (%6$s)
                    ON CONFLICT (id) DO UPDATE SET %7$s;
                END IF;
            END LOOP;
        END $$;
        """;

    private TableFunctions() {}

    public static String writerOf(Table<?> table) {
        return "write_" + table.name();
    }

    public static String typeOf(Table.Column column) {
        return switch (column.type()) {
            case ID -> "uuid";
            case TEXT -> "text";
            case INTEGER -> "int4";
            case LONG -> "int8";
            case FLAG -> "bool";
            case BYTES -> "bytea";
        };
    }

    static String writers() {
        return Tables.ALL.stream().map(TableFunctions::writer).collect(Collectors.joining());
    }

    /**
     * SQL that deletes the rows of the empty groups in the array {@code ids}. It checks first, as most groups have no
     * rows and a check is cheaper than a DELETE.
     */
    static String droppingRowsOfEmptyGroups() {
        return Tables.OF_GROUPS.stream()
                        .map(table -> "EXISTS (SELECT FROM parley.%s WHERE id = ANY (ids))".formatted(table))
                        .collect(Collectors.joining(" OR ", "IF ", " THEN\n"))
                + Tables.OF_GROUPS.stream()
                        .map(table ->
                                "DELETE FROM parley.%s r WHERE r.id = ANY (ids) AND NOT EXISTS (SELECT FROM parley.member WHERE group_id = r.id OFFSET 0);\n"
                                        .formatted(table))
                        .collect(Collectors.joining())
                + "END IF;";
    }

    private static String writer(Table<?> table) {
        List<Table.Column> columns = table.columns();
        return WRITER.formatted(
                writerOf(table),
                table,
                join(columns.stream().map(column -> typeOf(column) + "[]")),
                Tables.OF_GROUPS.contains(table) ? "EXISTS (SELECT FROM parley.member WHERE group_id = $2[i])" : "true",
                table.columnList(),
                join(IntStream.range(0, columns.size()).mapToObj(place -> "$" + (place + 2) + "[i]")),
                join(columns.stream().skip(1).map(column -> "%1$s = excluded.%1$s".formatted(column.name()))));
    }

    private static String join(Stream<String> parts) {
        return parts.collect(Collectors.joining(", "));
    }
}
