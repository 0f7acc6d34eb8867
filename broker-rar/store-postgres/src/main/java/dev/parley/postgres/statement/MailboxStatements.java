package dev.parley.postgres.statement;

import static dev.parley.postgres.connection.Sql.Column.uuids;

import dev.parley.engine.mailbox.MailboxIndex;
import dev.parley.engine.store.StoredMailboxes;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import dev.parley.postgres.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the mailboxes. Each change leaves the ids of its rows in {@code mailbox_change} for a minute, so that
 * the other nodes read only those rows.
 */
final class MailboxStatements {

    private static final String CHANGES = Tables.OF_MAILBOXES.stream()
            .flatMap(table -> table.columns().stream().map(column -> "(%s).%s".formatted(table, column.name())))
            .collect(Collectors.joining(", ", "SELECT version, changed, ", " FROM parley.mailbox_changes(?)"));

    private record Logged(long version, RowChange change) {}

    private MailboxStatements() {}

    /** Stores the next version, unless another node has. */
    static boolean write(Sql sql, long from, List<RowChange> changes) throws SQLException {
        return sql.atomically(own -> {
            boolean first = sql.first(
                            row -> true,
                            "UPDATE parley.broker SET mailbox_version = mailbox_version + 1 WHERE mailbox_version = ? RETURNING one",
                            from)
                    .isPresent();
            if (first) {
                Calls calls = new Calls(sql, Map.of()).forRows(changes);
                calls.call("log_mailbox_change", List.of(from + 1, uuids(changes, RowChange::id)));
                calls.send();
            }
            return first;
        });
    }

    /** Brings a copy up to this version or a later one. */
    static StoredMailboxes read(Sql sql, StoredMailboxes known, long version) throws SQLException {
        List<Logged> log = known.version() == 0
                ? List.of()
                : sql.list(row -> new Logged(row.getLong(1), changeIn(row)), CHANGES, known.version());
        long last = log.stream().mapToLong(Logged::version).max().orElse(0);
        if (last >= version
                && log.stream().mapToLong(Logged::version).distinct().count() == last - known.version()) {
            return new StoredMailboxes(
                    last, known.index().after(log.stream().map(Logged::change).toList()));
        }
        // The rows may be newer than the version. That is safe: a change names the version that it replaces, and would
        // fail.
        List<Row> rows = new ArrayList<>();
        for (Table<?> table : Tables.OF_MAILBOXES) {
            rows.addAll(TableQueries.all(sql, table));
        }
        return new StoredMailboxes(version, MailboxIndex.of(rows));
    }

    /** The index needs only the id of a deleted row, so the table of such a change means nothing. */
    private static RowChange changeIn(ResultSet row) throws SQLException {
        int column = 3;
        for (Table<?> table : Tables.OF_MAILBOXES) {
            List<@Nullable Object> values = new ArrayList<>();
            while (values.size() < table.columns().size()) {
                values.add(row.getObject(column++));
            }
            if (values.get(0) != null) {
                return RowChange.put(table.rowOf(values));
            }
        }
        return RowChange.delete(Tables.MAILBOX, Rows.uuid(row, "changed"));
    }
}
