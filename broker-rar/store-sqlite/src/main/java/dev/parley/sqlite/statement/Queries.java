package dev.parley.sqlite.statement;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Note;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Offer;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.SweepTask;
import dev.parley.sqlite.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The reads of dialogs and messages. */
public final class Queries {

    // One statement, and so one snapshot: the far side's END removes its endpoint and adds its last message at once.
    static final String DIALOG = """
            SELECT e.handle, e.far_handle, e.conversation, e.initiator, e.service, e.far_service, e.contract, e.priority,
                e.expires_at, e.group_id, e.state, e.next_send, e.next_delivery, e.next_receive,
                e.timer_at, e.due_at, e.blocked_at, peer.service, peer.state = 'DISCONNECTED_OUTBOUND',
                CASE WHEN e.oldest IS NULL AND parked.id IS NULL THEN NULL
                    WHEN EXISTS (SELECT 1 FROM message WHERE handle = e.handle AND box = 0 AND sequence = -1) THEN 'ERROR'
                    WHEN (SELECT kind FROM message WHERE handle = e.handle AND box = 0 ORDER BY sequence DESC LIMIT 1)
                        = 'END_DIALOG' THEN 'END_DIALOG' END,
                e.reviewed_for, e.far_broker, parked.id IS NOT NULL, e.oldest, e.encryption
            FROM endpoint e %s LEFT JOIN endpoint peer ON peer.handle = e.far_handle
                LEFT JOIN note parked ON parked.id = e.group_id AND parked.kind = 'PARKED'
            """;

    private static final String BY_HANDLE = DIALOG.formatted("") + "WHERE e.handle = ?";

    private static final String WAITING = DIALOG.formatted("INDEXED BY waiting_by_group") + """
            WHERE e.service = ?1 AND e.priority IN (10, 9, 8, 7, 6, 5, 4, 3, 2, 1) AND e.group_id = ?2
                AND e.oldest IS NOT NULL AND (?3 IS NULL OR instr(?3, ',' || e.contract || ','))
            ORDER BY e.priority DESC, e.group_id, e.oldest""";

    private static final String MESSAGES = """
            SELECT sequence, kind, type, validation, enqueued_at, id, failures, failed_at, failure, size, large_body,
                envelope, body, deliveries
            FROM message
            """;
    private static final String SPAN =
            MESSAGES + "WHERE handle = ? AND box = ? AND sequence BETWEEN ? AND ? ORDER BY sequence";
    private static final String BY_ID = MESSAGES + "WHERE id = ?";

    private static final String BY_AGE =
            DIALOG.formatted("INDEXED BY waiting_by_age") + "WHERE e.service = ?1 AND e.oldest IS NOT NULL AND ";
    private static final String SAME_PRIORITY = BY_AGE + "e.priority = ?2 AND e.oldest > ?3 ORDER BY e.oldest";
    private static final String LOWER_PRIORITIES =
            BY_AGE + "e.priority < ?2 AND ?3 IS NOT NULL ORDER BY e.priority DESC, e.oldest";

    private static final String BY_GROUP =
            DIALOG.formatted("INDEXED BY waiting_by_group") + "WHERE e.service = ?1 AND e.oldest IS NOT NULL AND ";
    private static final List<String> AFTER_GROUP = List.of(
            BY_GROUP + "e.priority = ?2 AND e.group_id > ?3 ORDER BY e.group_id",
            BY_GROUP + "e.priority < ?2 AND ?3 IS NOT NULL ORDER BY e.priority DESC, e.group_id");

    private Queries() {}

    public static Optional<StoredDialog> dialog(Sql sql, UUID handle) throws SQLException {
        return sql.first(Queries::readDialog, BY_HANDLE, handle);
    }

    public static Optional<UUID> groupOf(Sql sql, UUID handle) throws SQLException {
        return sql.first(row -> Sql.uuid(row, 1), "SELECT group_id FROM endpoint WHERE handle = ?", handle);
    }

    public static Optional<Integer> serviceOf(Sql sql, UUID group) throws SQLException {
        return sql.first(row -> row.getInt(1), "SELECT service FROM endpoint WHERE group_id = ?", group);
    }

    // No LIMIT in the SQL: SQLite compiles a statement again whenever a bound limit is bound anew.
    public static List<StoredDialog> waiting(Sql sql, int service, UUID group, Set<Integer> contracts, int limit)
            throws SQLException {
        try (ResultSet rows = sql.query(WAITING, service, group, idFilter(contracts))) {
            List<StoredDialog> dialogs = new ArrayList<>();
            while (dialogs.size() < limit && rows.next()) {
                dialogs.add(readDialog(rows));
            }
            return dialogs;
        }
    }

    public static List<StoredDialog> waitingAfter(Sql sql, int service, int priority, UUID group, int limit)
            throws SQLException {
        List<StoredDialog> dialogs = new ArrayList<>();
        for (String range : AFTER_GROUP) {
            try (ResultSet rows = sql.query(range, service, priority, group)) {
                while (dialogs.size() < limit && rows.next()) {
                    dialogs.add(readDialog(rows));
                }
            }
        }
        return dialogs;
    }

    public static List<Message> messages(Sql sql, Span span, Budget budget) throws SQLException {
        try (ResultSet rows = select(sql, span)) {
            List<Message> messages = new ArrayList<>();
            long bytes = 0;
            while (messages.size() < budget.count()
                    && rows.next()
                    && budget.admits(messages.size(), bytes, size(rows))) {
                bytes += size(rows);
                messages.add(readMessage(sql, rows, true));
            }
            return messages;
        }
    }

    /** The head of each waiting dialog of a service. Two ranges, as the index has priority descending and age ascending. */
    public static List<Offer> heads(Sql sql, int service, Rank after, int limit, Predicate<UUID> busy)
            throws SQLException {
        List<Offer> heads = new ArrayList<>();
        for (String range : List.of(SAME_PRIORITY, LOWER_PRIORITIES)) {
            try (ResultSet rows = sql.query(range, service, after.priority(), after.arrival())) {
                while (heads.size() < limit && rows.next()) {
                    offer(sql, rows, busy).ifPresent(heads::add);
                }
            }
        }
        return heads;
    }

    private static Optional<Offer> offer(Sql sql, ResultSet dialogRow, Predicate<UUID> busy) throws SQLException {
        UUID group = Sql.uuid(dialogRow, 10);
        long oldest = dialogRow.getLong(24);
        if (busy.test(group)) {
            return Optional.of(new Offer(group, new Rank(dialogRow.getInt(8), oldest), null));
        }
        StoredDialog dialog = readDialog(dialogRow);
        return sql.first(
                row -> Offer.of(new StoreViews.Placed(dialog, MessageBox.QUEUE, readMessage(sql, row, false), 0)),
                BY_ID,
                oldest);
    }

    public static ResultSet select(Sql sql, Span span) throws SQLException {
        return sql.query(SPAN, span.handle(), span.box().code(), span.first(), span.last());
    }

    public static long size(ResultSet message) throws SQLException {
        return message.getLong(10);
    }

    public static Optional<Content> note(Sql sql, Note.Kind kind, UUID id) throws SQLException {
        return sql.first(
                row -> new Content(row.getBytes(1), row.getBytes(2)),
                "SELECT body, envelope FROM note WHERE id = ? AND kind = ?",
                id,
                kind.name());
    }

    public static List<SweepTask.Item> tasks(
            Sql sql, SweepTask task, long upTo, SweepTask.@Nullable Item after, int limit) throws SQLException {
        if (task == SweepTask.REVIEW) {
            return reviews(
                    sql, upTo, after == null ? new SweepTask.Item(Long.MIN_VALUE, StoreViews.FIRST) : after, limit);
        }
        String key = task == SweepTask.DEADLINE ? "due_at" : "blocked_at";
        return sql.list(
                row -> new SweepTask.Item(row.getLong(1), Sql.uuid(row, 2)),
                "SELECT %1$s, handle FROM endpoint WHERE %1$s <= ? AND (%1$s, handle) > (?, ?) ORDER BY %1$s, handle LIMIT %2$d"
                        .formatted(key, limit),
                upTo,
                after == null ? Long.MIN_VALUE : after.key(),
                after == null ? new byte[0] : after.handle());
    }

    private static List<SweepTask.Item> reviews(Sql sql, long upTo, SweepTask.Item after, int limit)
            throws SQLException {
        return sql.list(
                row -> new SweepTask.Item(row.getLong(1), Sql.uuid(row, 2)),
                "SELECT reviewed_for << 32 | service, handle FROM endpoint WHERE reviewed_for <= ?"
                        + " AND (reviewed_for, service, handle) > (?, ?, ?) ORDER BY reviewed_for, service, handle LIMIT "
                        + limit,
                upTo,
                after.key() >> 32,
                (int) after.key(),
                after.handle());
    }

    /** Steps from one service with messages to the next, so the cost is in those services alone. */
    public static Set<Integer> servicesWithMessages(Sql sql) throws SQLException {
        String next = "SELECT service FROM endpoint WHERE service > ? AND oldest IS NOT NULL ORDER BY service";
        Set<Integer> services = new HashSet<>();
        Optional<Integer> service = sql.first(row -> row.getInt(1), next, Integer.MIN_VALUE);
        while (service.isPresent()) {
            services.add(service.get());
            service = sql.first(row -> row.getInt(1), next, service.get());
        }
        return services;
    }

    /** The ids between commas, for {@code instr}; null for all. */
    static @Nullable String idFilter(Set<Integer> ids) {
        return ids.isEmpty() ? null : ids.stream().map(String::valueOf).collect(Collectors.joining(",", ",", ","));
    }

    static StoredDialog readDialog(ResultSet row) throws SQLException {
        ConversationEndpoint.Terms terms = new ConversationEndpoint.Terms(
                Sql.uuid(row, 1),
                Sql.uuid(row, 2),
                Sql.uuid(row, 3),
                row.getBoolean(4),
                row.getInt(5),
                row.getString(6),
                row.getString(22),
                row.getInt(7),
                row.getInt(8),
                time(row, 9),
                row.getBoolean(25));
        ConversationEndpoint endpoint = new ConversationEndpoint(
                terms,
                Sql.uuid(row, 10),
                DialogState.valueOf(row.getString(11)),
                new ConversationEndpoint.Counters(row.getLong(12), row.getLong(13), row.getLong(14)),
                new ConversationEndpoint.Schedule(time(row, 15), time(row, 16), time(row, 17), row.getLong(21)));
        Long peerService = nullable(row, 18);
        String closing = row.getString(20);
        return new StoredDialog(
                endpoint,
                peerService == null ? null : new StoredDialog.Peer(peerService.intValue(), row.getBoolean(19)),
                closing == null ? null : MessageKind.valueOf(closing),
                row.getBoolean(23));
    }

    public static Message readMessage(Sql sql, ResultSet row, boolean withBody) throws SQLException {
        byte[] envelope = row.getBytes(12);
        Long large = nullable(row, 11);
        byte[] body = new byte[0];
        if (withBody) {
            body = large == null
                    ? row.getBytes(13)
                    : LargeBodies.read(sql, large, Math.toIntExact(size(row) - envelope.length));
        }
        return new Message(
                row.getLong(1),
                new Message.Label(
                        MessageKind.valueOf(row.getString(2)), row.getString(3), Validation.valueOf(row.getString(4))),
                new Content(body, envelope),
                row.getLong(5),
                row.getLong(6),
                new Message.Failures(row.getInt(7), row.getLong(8), row.getString(9)),
                new Message.Deliveries(row.getInt(14), 0));
    }

    private static long time(ResultSet row, int column) throws SQLException {
        Long time = nullable(row, column);
        return time == null ? ConversationEndpoint.NEVER : time;
    }

    private static @Nullable Long nullable(ResultSet row, int column) throws SQLException {
        long value = row.getLong(column);
        return value == 0 && row.wasNull() ? null : value;
    }
}
