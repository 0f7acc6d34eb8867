package dev.parley.postgres;

import static dev.parley.postgres.Sql.Column.ints;
import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.store.Box;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Census;
import dev.parley.engine.store.Note;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.StoredDialog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The views of the PostgreSQL store. */
record PostgresViews(Database database) implements StoreViews {

    private static final String MESSAGES = """
            SELECT * FROM (
                SELECT d.*, m.box, m.sequence, m.kind, m.type, m.validation, m.enqueued_at, m.rank, m.failures, m.failed_at,
                    m.failure, m.envelope, CASE WHEN ? THEN m.body ELSE '' END AS body, octet_length(m.body) AS size
                FROM parley.message m JOIN parley.dialog d ON d.handle = m.handle
                WHERE (m.handle, m.box, m.sequence) > (?, ?, ?) AND m.box = ANY (?) %s
                ORDER BY m.handle, m.box, m.sequence LIMIT ?) page""";

    private static final String WITHIN_BUDGET = """
            SELECT * FROM (
                SELECT *, row_number() OVER so_far AS place, sum(octet_length(body) + octet_length(envelope)) OVER so_far AS bytes
                FROM (%s) found WINDOW so_far AS (ORDER BY %s ROWS UNBOUNDED PRECEDING)) counted
            WHERE place = 1 OR bytes <= ? ORDER BY place""";

    @Override
    public Census census() {
        return database.task(Tallies::read);
    }

    @Override
    public List<StoredDialog> dialogs(Filter filter, UUID after, int limit) {
        List<Object> parameters = new ArrayList<>(List.of(after));
        String query = "SELECT * FROM parley.dialog d WHERE d.handle > ? " + conditions(filter, parameters)
                + " ORDER BY d.handle LIMIT " + limit;
        return database.task(sql -> sql.list(Rows::dialog, query, parameters.toArray()));
    }

    @Override
    public List<Placed> messages(Filter filter, Set<Box> boxes, Place after, Budget budget, boolean bodies) {
        List<Object> parameters = new ArrayList<>(
                List.of(bodies, after.handle(), after.box().code(), after.sequence(), ints(boxes, Box::code)));
        String query =
                WITHIN_BUDGET.formatted(MESSAGES.formatted(conditions(filter, parameters)), "handle, box, sequence");
        parameters.addAll(List.of(budget.count(), bodies ? budget.bytes() : Long.MAX_VALUE));
        return database.task(sql -> sql.list(
                row -> new Placed(Rows.dialog(row), Box.of(row.getInt("box")), Rows.message(row), row.getLong("size")),
                query,
                parameters.toArray()));
    }

    @Override
    public List<Group> groups(@Nullable UUID after, int limit) {
        String query = "SELECT DISTINCT ON (group_id) group_id, service FROM parley.endpoint WHERE group_id "
                + (after == null ? ">=" : ">") + " ? ORDER BY group_id LIMIT ?";
        return database.task(sql -> sql.list(
                row -> new Group(Rows.uuid(row, "group_id"), row.getInt("service")),
                query,
                requireNonNullElse(after, FIRST),
                limit));
    }

    @Override
    public List<Note> notes(Note.Kind kind, @Nullable UUID after, Budget budget) {
        String page = "SELECT * FROM parley.note WHERE kind = ? AND id " + (after == null ? ">=" : ">")
                + " ? ORDER BY id LIMIT ?";
        return database.task(sql -> sql.list(
                row -> new Note(kind, Rows.uuid(row, "id"), Rows.content(row)),
                WITHIN_BUDGET.formatted(page, "id"),
                kind.name(),
                requireNonNullElse(after, FIRST),
                budget.count(),
                budget.bytes()));
    }

    private static String conditions(Filter filter, List<Object> parameters) {
        StringBuilder conditions = new StringBuilder();
        BiConsumer<String, Object> and = (condition, value) -> {
            conditions.append(" AND ").append(condition);
            parameters.add(value);
        };
        Optional.ofNullable(filter.handle()).ifPresent(handle -> and.accept("d.handle = ?", handle));
        Optional.ofNullable(filter.group()).ifPresent(group -> and.accept("d.group_id = ?", group));
        if (!filter.services().isEmpty()) {
            and.accept("d.service = ANY (?)", ints(filter.services(), id -> id));
        }
        return conditions.toString();
    }
}
