package dev.parley.postgres;

import static dev.parley.postgres.Sql.Column.longs;
import static dev.parley.postgres.Sql.Column.uuids;

import dev.parley.engine.store.Charge;
import dev.parley.engine.store.Span;
import java.util.List;

/** The statement that counts failed attempts. */
final class Charges {

    private Charges() {}

    static Sql.Work<List<Charge>> of(List<Span> messages, int atMost, long failedAt, String cause) {
        return sql -> sql.list(
                row -> new Charge(
                        Rows.uuid(row, "dialog"),
                        row.getLong("number"),
                        row.getString("type_name"),
                        row.getInt("total")),
                "SELECT * FROM parley.charge(?, ?, ?, ?, ?, ?)",
                uuids(messages, Span::handle),
                longs(messages, Span::first),
                longs(messages, Span::last),
                atMost,
                failedAt,
                cause);
    }
}
