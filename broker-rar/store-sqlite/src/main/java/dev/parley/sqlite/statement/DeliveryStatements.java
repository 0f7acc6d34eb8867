package dev.parley.sqlite.statement;

import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.FailureCount;
import dev.parley.sqlite.connection.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The statements that count a message's deliveries and failed attempts. */
public final class DeliveryStatements {

    private static final String RECORD_FAILURE = """
            UPDATE message SET failures = failures + 1, failed_at = ?, failure = ?, deliveries = max(deliveries, ?)
            WHERE handle = ? AND box = 0 AND sequence BETWEEN ? AND ? RETURNING sequence, type, failures""";

    private static final String RAISE = """
            UPDATE message SET deliveries = ?1
            WHERE handle = ?2 AND box = 0 AND sequence BETWEEN ?3 AND ?4 AND deliveries < ?1""";

    private DeliveryStatements() {}

    public static List<FailureCount> recordFailure(Sql sql, List<Delivered> messages, long failedAt, String cause)
            throws SQLException {
        List<FailureCount> counts = new ArrayList<>();
        for (Delivered delivered : messages) {
            Span span = delivered.messages();
            counts.addAll(sql.list(
                    row -> new FailureCount(span.handle(), row.getLong(1), row.getString(2), row.getInt(3)),
                    RECORD_FAILURE,
                    failedAt,
                    cause,
                    delivered.count(),
                    span.handle(),
                    span.first(),
                    span.last()));
        }
        return counts;
    }

    /** Returns how many messages have changed. */
    public static int raise(Sql sql, List<Delivered> messages) throws SQLException {
        int changed = 0;
        for (Delivered delivered : messages) {
            Span span = delivered.messages();
            changed += sql.update(RAISE, delivered.count(), span.handle(), span.first(), span.last());
        }
        return changed;
    }
}
