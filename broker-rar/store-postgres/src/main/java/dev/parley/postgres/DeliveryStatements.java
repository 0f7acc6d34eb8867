package dev.parley.postgres;

import static dev.parley.postgres.Sql.Column.ints;
import static dev.parley.postgres.Sql.Column.longs;
import static dev.parley.postgres.Sql.Column.uuids;

import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.FailureCount;
import java.util.List;

/** The statements that mark and count a message's deliveries and failed attempts. */
final class DeliveryStatements {

    private DeliveryStatements() {}

    static Sql.Work<Boolean> mark(List<Span> messages) {
        return sql -> {
            sql.run(
                    "SELECT parley.mark_delivered(?, ?, ?)",
                    uuids(messages, Span::handle),
                    longs(messages, Span::first),
                    longs(messages, Span::last));
            return true;
        };
    }

    static Sql.Work<Boolean> raise(List<Delivered> messages) {
        List<Span> spans = messages.stream().map(Delivered::messages).toList();
        return sql -> {
            sql.run(
                    "SELECT count(*) FROM parley.count_deliveries(?, ?, ?, ?)",
                    uuids(spans, Span::handle),
                    longs(spans, Span::first),
                    longs(spans, Span::last),
                    ints(messages, Delivered::count));
            return true;
        };
    }

    static Sql.Work<List<FailureCount>> recordFailure(List<Delivered> messages, long failedAt, String cause) {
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
