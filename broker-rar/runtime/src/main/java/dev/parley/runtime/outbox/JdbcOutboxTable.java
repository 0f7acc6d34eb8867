package dev.parley.runtime.outbox;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.parley.engine.outbox.OutboxException;
import dev.parley.engine.outbox.OutboxRow;
import dev.parley.engine.outbox.OutboxTable;
import dev.parley.engine.outbox.OutboxTable.Head;
import dev.parley.engine.outbox.OutboxTable.Owner;
import dev.parley.engine.outbox.OutboxTable.Refusal;
import dev.parley.engine.outbox.OutboxTable.RowKey;
import dev.parley.engine.outbox.OutboxTable.Survey;
import dev.parley.runtime.outbox.OutboxDatabase.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements on an outbox table. Its reads take no lock, and its writes lock only rows that are committed. */
public final class JdbcOutboxTable implements OutboxTable {

    /** MariaDB turns a list of a thousand into a join, which may read and lock other rows. */
    private static final int MOST_LOCKED = 500;

    private final TableName table;
    private final ConnectionSource connections;
    private final OutboxDatabase database;

    public JdbcOutboxTable(TableName table, ConnectionSource connections) {
        this.table = table;
        this.connections = connections;
        database = new OutboxDatabase(connections);
    }

    @Override
    public String name() {
        return table.text();
    }

    @Override
    public String disowning() {
        return "DELETE FROM " + table.owner();
    }

    @Override
    public Owner claim(Owner proposed) {
        return run(this::owner).orElseGet(() -> {
            List<Object> values =
                    List.of(proposed.broker().toString(), proposed.outbox().toString());
            try {
                database.transaction(session -> session.batch(
                        "INSERT INTO " + table.owner() + " (id, broker_id, outbox_id) VALUES (1, ?, ?)",
                        List.of(values)));
                return proposed;
            } catch (SQLException e) {
                // Another node may have been first.
                return run(this::owner).orElseThrow(() -> failed(e));
            }
        });
    }

    @Override
    public List<Head> list(@Nullable String after, int most) {
        return run(session -> {
            Dialect dialect = session.dialect();
            List<Object> parameters = new ArrayList<>();
            String sql = "SELECT id, token, %s, row_size FROM %s WHERE error_number = 0%s ORDER BY to_service, id%s"
                    .formatted(
                            dialect.text("to_service"),
                            table,
                            after == null ? "" : " AND to_service > " + dialect.argument(after, parameters),
                            dialect.first(most));
            return session.query(sql, parameters, row -> new Head(keyOf(row), nameIn(dialect, row, 3), row.getLong(4)));
        });
    }

    @Override
    public Map<RowKey, OutboxRow> load(List<RowKey> keys, Consumer<RowKey> unreadable) {
        Map<RowKey, OutboxRow> rows = new HashMap<>();
        try {
            if (!keys.isEmpty()) {
                database.transaction(session -> read(session, keys))
                        .forEach(row -> rows.put(row.getKey(), row.getValue()));
            }
        } catch (SQLException e) {
            // The class 22 is that of faults in the data.
            if (!String.valueOf(e.getSQLState()).startsWith("22")) {
                throw failed(e);
            } else if (keys.size() == 1) {
                unreadable.accept(keys.get(0));
            } else {
                rows.putAll(load(keys.subList(0, keys.size() / 2), unreadable));
                rows.putAll(load(keys.subList(keys.size() / 2, keys.size()), unreadable));
            }
        }
        return rows;
    }

    @Override
    public void delete(List<RowKey> keys) {
        if (!keys.isEmpty() && !run(session -> deleteAll(session, keys))) {
            throw new OutboxException(
                    "Rows that have been posted are still there after their DELETE, so no more are posted.",
                    "Remove the trigger, rule or policy that keeps them in " + table + ".",
                    null);
        }
    }

    @Override
    public void refuse(List<Refusal> refusals) {
        if (!refusals.isEmpty()) {
            run(session -> {
                session.beginWriting();
                lock(session, refusals.stream().map(Refusal::key).toList());
                return session.batch(
                        "UPDATE " + table + " SET error_number = ?, error_text = ? WHERE id = ? AND token = ?",
                        refusals.stream()
                                .map(refusal -> List.<Object>of(
                                        refusal.errorNumber(),
                                        refusal.text(),
                                        refusal.key().id(),
                                        refusal.key().token()))
                                .toList());
            });
        }
    }

    @Override
    public Survey survey() {
        return run(session -> new OutboxSurvey(table, session).take());
    }

    private Optional<Owner> owner(Session session) throws SQLException {
        return session
                .query(
                        "SELECT broker_id, outbox_id FROM " + table.owner() + " WHERE id = 1",
                        row -> new Owner(UUID.fromString(row.getString(1)), UUID.fromString(row.getString(2))))
                .stream()
                .findFirst();
    }

    private List<Map.Entry<RowKey, OutboxRow>> read(Session session, List<RowKey> keys) throws SQLException {
        Dialect dialect = session.dialect();
        String texts = Stream.of("to_service", "message_type", "group_key", "headers", "body")
                .map(dialect::text)
                .collect(joining(", "));
        return session.query(
                "SELECT id, token, " + texts + ", binary_body" + from(keys),
                row -> Map.entry(
                        keyOf(row),
                        new OutboxRow(
                                nameIn(dialect, row, 3),
                                nameIn(dialect, row, 4),
                                dialect.string(row, 5),
                                dialect.string(row, 6),
                                dialect.utf8(row, 7),
                                row.getBytes(8))));
    }

    /** Each row has a DELETE of its own. One for all might scan the table, and would then wait for uncommitted rows. */
    private boolean deleteAll(Session session, List<RowKey> keys) throws SQLException {
        List<RowKey> present = present(session, keys);
        if (present.isEmpty()) {
            return true;
        }
        session.beginWriting();
        lock(session, present);
        session.batch(
                "DELETE FROM " + table + " WHERE id = ? AND token = ?",
                present.stream()
                        .map(key -> List.<Object>of(key.id(), key.token()))
                        .toList());
        return present(session, present).isEmpty();
    }

    /** In order of id, so that two nodes that delete the same rows cannot deadlock. */
    private List<RowKey> present(Session session, List<RowKey> keys) throws SQLException {
        Set<RowKey> wanted = new HashSet<>(keys);
        return session.query("SELECT id, token" + from(keys), JdbcOutboxTable::keyOf).stream()
                .filter(wanted::contains)
                .sorted(Comparator.comparingLong(RowKey::id))
                .toList();
    }

    private void lock(Session session, List<RowKey> keys) throws SQLException {
        for (int from = 0; from < keys.size(); from += MOST_LOCKED) {
            Optional<String> sql = session.dialect()
                    .locking(table, ids(keys.subList(from, Math.min(from + MOST_LOCKED, keys.size()))));
            if (sql.isPresent()) {
                session.query(sql.get(), row -> row.getLong(1));
            }
        }
    }

    private String from(List<RowKey> keys) {
        return " FROM " + table + " WHERE id IN (" + ids(keys) + ")";
    }

    private static String ids(List<RowKey> keys) {
        return keys.stream().map(key -> Long.toString(key.id())).collect(joining(", "));
    }

    private <T> T run(OutboxDatabase.Work<T> work) {
        try {
            return database.transaction(work);
        } catch (SQLException | RuntimeException e) {
            throw failed(e);
        }
    }

    private OutboxException failed(Exception cause) {
        if (cause instanceof SQLException sql && Dialect.isTimeout(sql)) {
            return new OutboxException(
                    "A statement on it has waited too long, most likely for a lock.",
                    "End the transaction that has locked " + table + " or rows of it.",
                    connections.describe(cause));
        }
        return new OutboxException(
                "Its database cannot be reached, or refuses a statement.",
                "Check that the database is up, that it has the tables %s and %s as ddl --outbox prints them, and that Parley's user has the grants."
                        .formatted(table, table.owner()),
                connections.describe(cause));
    }

    static RowKey keyOf(ResultSet row) throws SQLException {
        return new RowKey(row.getLong(1), requireNonNullElse(row.getString(2), ""));
    }

    private static String nameIn(Dialect dialect, ResultSet row, int column) throws SQLException {
        return requireNonNullElse(dialect.string(row, column), "");
    }
}
