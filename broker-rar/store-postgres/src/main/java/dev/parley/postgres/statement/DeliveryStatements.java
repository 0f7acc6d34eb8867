package dev.parley.postgres.statement;

import static dev.parley.postgres.connection.Sql.Column.ints;
import static dev.parley.postgres.connection.Sql.Column.longs;
import static dev.parley.postgres.connection.Sql.Column.uuids;

import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.FailureCount;
import dev.parley.postgres.connection.Sql;
import java.util.List;

/** The statements that mark and count a message's deliveries and failed attempts. */
public final class DeliveryStatements {

    private DeliveryStatements() {}

    public static Sql.Work<Long> mark(List<Span> messages) {
        return sql -> sql.first(
                        row -> row.getLong(1),
                        "SELECT parley.mark_delivered(?, ?, ?)",
                        uuids(messages, Span::handle),
                        longs(messages, Span::first),
                        longs(messages, Span::last))
                .orElseThrow();
    }

    public static Sql.Work<Boolean> raise(List<Delivered> messages) {
        List<Span> spans = messages.stream().map(Delivered::messages).toList();
        return sql -> {
            sql.run(
                    "SELECT count(*) FROM parley.count_deliveries(?, ?, ?, ?, NULL, NULL, ?)",
                    uuids(spans, Span::handle),
                    longs(spans, Span::first),
                    longs(spans, Span::last),
                    ints(messages, Delivered::count),
                    longs(messages, Delivered::mark));
            return true;
        };
    }

    public static Sql.Work<List<FailureCount>> recordFailure(List<Delivered> messages, long failedAt, String cause) {
        List<Span> spans = messages.stream().map(Delivered::messages).toList();
        return sql -> sql.list(
                row -> new FailureCount(
                        Rows.uuid(row, "dialog"),
                        row.getLong("number"),
                        row.getString("type_name"),
                        row.getInt("total")),
                "SELECT * FROM parley.count_deliveries(?, ?, ?, ?, ?, ?)",
                uuids(spans, Span::handle),
                longs(spans, Span::first),
                longs(spans, Span::last),
                ints(messages, Delivered::count),
                failedAt,
                cause);
    }
}
