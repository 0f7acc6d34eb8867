package dev.parley.engine.table;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes or deletes one row.
 *
 * @param row null to delete it
 */
public record RowChange(Table<?> table, UUID id, @Nullable Row row) {

    public static RowChange put(Row row) {
        return new RowChange(Tables.of(row), row.id(), row);
    }

    public static RowChange delete(Table<?> table, UUID id) {
        return new RowChange(table, id, null);
    }
}
