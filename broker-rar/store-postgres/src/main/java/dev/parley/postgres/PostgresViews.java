package dev.parley.postgres;

import static dev.parley.postgres.connection.Sql.Column.ints;
import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.Table;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.statement.Bodies;
import dev.parley.postgres.statement.Rows;
import dev.parley.postgres.statement.TableQueries;
import dev.parley.postgres.statement.Tallies;
import java.sql.ResultSet;
import java.sql.SQLException;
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
            SELECT d.*, m.box, m.sequence, m.kind, m.type, m.validation, m.enqueued_at, m.rank, m.failures, m.failed_at,
                m.failure, m.deliveries, 0 AS mark, m.envelope,
                CASE WHEN ? THEN %s ELSE '' END AS body, octet_length(m.body) AS size
            FROM (%s) place(handle, box, sequence),
                LATERAL (SELECT * FROM parley.message
                    WHERE handle = place.handle AND box = place.box AND sequence = place.sequence LIMIT 1) m,
                LATERAL (SELECT * FROM parley.dialog WHERE handle = place.handle LIMIT 1) d""";

    private static final String PLACES = "SELECT * FROM parley.places(?, ?, ?, ?, ?, ?)";

    /** As {@link #PLACES}, for a filter whose endpoints can be found by an index. */
    private static final String PLACES_OF_DIALOGS = """
            SELECT d.handle, m.box, m.sequence
            FROM (SELECT handle FROM parley.%s d WHERE true %s AND handle >= ? ORDER BY handle OFFSET 0) d, LATERAL (
                SELECT m.box, m.sequence FROM unnest(?) b, LATERAL (
                    SELECT box, sequence FROM parley.message
                    WHERE handle = d.handle AND box = b AND (d.handle, b) >= (?, ?)
                        AND sequence > CASE WHEN (d.handle, b) = (?, ?) THEN ? ELSE -9223372036854775807 END
                    ORDER BY sequence LIMIT ?) m) m
            ORDER BY d.handle, m.box, m.sequence LIMIT ?""";

    private static final String DIALOGS_OF_SERVICES = """
            SELECT d.* FROM parley.handles_of(?, ?, ?) found, LATERAL (SELECT * FROM parley.dialog WHERE handle = found LIMIT 1) d
            ORDER BY d.handle""";

    private static final String GROUPS = """
        (SELECT DISTINCT ON (group_id) group_id, service FROM parley.endpoint WHERE group_id %1$s ? ORDER BY group_id LIMIT %2$s)
        UNION SELECT * FROM parley.plain_groups(?::uuid, %2$s)
        UNION SELECT * FROM parley.plain_messages('{}', ?, %2$s, true)
        ORDER BY group_id LIMIT %2$s""";

    private static final String WITHIN_BUDGET = """
            SELECT * FROM (
                SELECT *, row_number() OVER so_far AS place, sum(size + octet_length(envelope)) OVER so_far AS bytes
                FROM (%s) found WINDOW so_far AS (ORDER BY %s ROWS UNBOUNDED PRECEDING)) counted
            WHERE place = 1 OR bytes <= ? ORDER BY place""";

    @Override
    public StoreStatistics statistics() {
        return database.task(Tallies::read);
    }

    @Override
    public List<StoredDialog> dialogs(Filter filter, UUID after, int limit) {
        if (filter.isWide() && !filter.services().isEmpty()) {
            return onIndexes(sql ->
                    sql.list(Rows::dialog, DIALOGS_OF_SERVICES, ints(filter.services(), id -> id), after, limit));
        }
        List<Object> parameters = new ArrayList<>(List.of(after));
        String query = withDialogs(
                "SELECT handle FROM parley.endpoint d WHERE d.handle > ? " + conditions(filter, parameters), limit);
        return onIndexes(sql -> sql.list(Rows::dialog, query, parameters.toArray()));
    }

    @Override
    public List<StoredDialog> plainMessages(Filter filter, UUID after, int limit) {
        if (filter.farService() != null) {
            return List.of();
        }
        if (filter.isWide()) {
            return onIndexes(sql -> sql.list(
                    Rows::dialog,
                    withDialogs("SELECT handle FROM parley.plain_messages(?, ?, ?, false)", limit),
                    ints(filter.services(), id -> id),
                    after,
                    limit));
        }
        List<Object> parameters = new ArrayList<>(List.of(after));
        String query = withDialogs(
                "SELECT handle FROM parley." + sidesFor(filter) + " d WHERE state IS NULL AND handle > ? "
                        + conditions(filter, parameters),
                limit);
        return onIndexes(sql -> sql.list(Rows::dialog, query, parameters.toArray()));
    }

    @Override
    public List<Placed> messages(Filter filter, Set<MessageBox> boxes, Place after, Budget budget, boolean bodies) {
        List<Object> parameters = new ArrayList<>(List.of(bodies));
        String places = places(filter, boxes, after, budget.count(), parameters);
        String query =
                WITHIN_BUDGET.formatted(MESSAGES.formatted(Bodies.orNull("m.body"), places), "handle, box, sequence");
        parameters.add(bodies ? budget.bytes() : Long.MAX_VALUE);
        return onIndexes(sql -> sql.present(row -> placed(sql, row), query, parameters.toArray()));
    }

    /** A plan that was cached while the tables were empty would otherwise read all of a table for each row. */
    private <T> T onIndexes(Sql.Work<T> work) {
        return database.task(task -> task.atomically(sql -> {
            sql.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL jit = off");
            return work.on(sql);
        }));
    }

    private static Optional<Placed> placed(Sql sql, ResultSet row) throws SQLException {
        StoredDialog dialog = Rows.dialog(row);
        MessageBox box = MessageBox.of(row.getInt("box"));
        long size = row.getLong("size");
        return Bodies.message(sql, row, dialog.endpoint().handle(), box)
                .map(message -> new Placed(dialog, box, message, size));
    }

    @Override
    public List<Group> groups(@Nullable UUID after, int limit) {
        String query = GROUPS.formatted(after == null ? ">=" : ">", limit);
        UUID from = requireNonNullElse(after, FIRST);
        return onIndexes(sql -> sql.list(
                row -> new Group(Rows.uuid(row, "group_id"), row.getInt("service")), query, from, after, from));
    }

    @Override
    public <T extends Row> List<T> rows(Table<T> table, @Nullable UUID after, Budget budget) {
        return onIndexes(sql -> TableQueries.page(sql, table, after, budget));
    }

    @Override
    public <T extends Row> List<Bodiless<T>> rowsWithoutBodies(Table<T> table, @Nullable UUID after, int limit) {
        return onIndexes(sql -> TableQueries.pageWithoutBodies(sql, table, after, limit));
    }

    private static String places(Filter filter, Set<MessageBox> boxes, Place after, int most, List<Object> parameters) {
        Sql.Column codes = ints(boxes.stream().map(MessageBox::code).sorted().toList(), code -> code);
        UUID handle = after.handle();
        int box = after.box().code();
        if (filter.isWide()) {
            parameters.addAll(List.of(ints(filter.services(), id -> id), codes, handle, box, after.sequence(), most));
            return PLACES;
        }
        String query = PLACES_OF_DIALOGS.formatted(
                filter.farService() != null ? "endpoint" : sidesFor(filter), conditions(filter, parameters));
        parameters.addAll(List.of(handle, codes, handle, box, handle, box, after.sequence(), most, most));
        return query;
    }

    private static String conditions(Filter filter, List<Object> parameters) {
        StringBuilder conditions = new StringBuilder();
        BiConsumer<String, Object> and = (condition, value) -> {
            conditions.append(" AND ").append(condition);
            parameters.add(value);
        };
        if (!filter.handles().isEmpty()) {
            and.accept("d.handle = ANY (?)", Sql.Column.uuids(filter.handles(), handle -> handle));
        }
        Optional.ofNullable(filter.farService())
                .ifPresent(name ->
                        and.accept("d.service = " + Catalog.REMOTE_SERVICE_ID + " AND d.far_service = ?", name));
        Optional.ofNullable(filter.group()).ifPresent(group -> and.accept("d.group_id = ?", group));
        if (!filter.services().isEmpty()) {
            and.accept("d.service + 0 = ANY (?)", ints(filter.services(), id -> id));
        }
        return conditions.toString();
    }

    private static String withDialogs(String handles, int limit) {
        return "SELECT found.* FROM (" + handles + " ORDER BY handle LIMIT " + limit
                + ") page, LATERAL (SELECT * FROM parley.dialog WHERE handle = page.handle LIMIT 1) found ORDER BY page.handle";
    }

    /** The view whose indexes suit a filter that has handles or a group. */
    private static String sidesFor(Filter filter) {
        return filter.handles().isEmpty() ? "member" : "side";
    }
}
