package dev.parley.sqlite.statement;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Budget;
import dev.parley.sqlite.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The reads of dialogs and messages. */
public final class Queries {

    // One statement, and so one snapshot. That matters because the far side's END removes its endpoint and adds its
    // last message together.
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
                LEFT JOIN parked_group parked ON parked.id = e.group_id
            """;

    private static final String BY_HANDLE = DIALOG.formatted("") + "WHERE e.handle = ?";

    /** The service of the group ?1, if that has a dialog or a plain message. */
    static final String SERVICE_OF_GROUP =
            "SELECT service FROM endpoint WHERE group_id = ?1 UNION ALL SELECT service FROM message INDEXED BY message_key WHERE "
                    + PlainQueries.ALONE_IN_GROUP
                    + " UNION ALL SELECT service FROM message INDEXED BY plain_in_group WHERE group_id = ?1 AND group_id != handle";

    private static final String ANY_PRIORITY = "e.priority IN (10, 9, 8, 7, 6, 5, 4, 3, 2, 1)";

    private static final String DIALOGS_WAITING = DIALOG.formatted("INDEXED BY waiting_by_group")
            + "WHERE e.service = ?2 AND " + ANY_PRIORITY + " AND e.group_id = ?1 AND e.oldest IS NOT NULL AND "
            + allows("?3", "e.contract");

    // SQLite merges the parts of an ordered UNION ALL as they are read, so each part must come from an index in that
    // order.
    private static final String WAITING = DIALOGS_WAITING
            + " UNION ALL " + PlainQueries.PLAIN.formatted("INDEXED BY plain_grouped_by_group")
            + "WHERE e.service = ?2 AND " + ANY_PRIORITY
            + " AND e.group_id = ?1 AND offered AND group_id != handle AND " + allows("?3", PlainMessage.CONTRACT)
            + " UNION ALL " + PlainQueries.PLAIN.formatted("INDEXED BY message_key") + "WHERE "
            + PlainQueries.ALONE_IN_GROUP + " AND offered AND service = ?2 AND " + allows("?3", PlainMessage.CONTRACT)
            + " ORDER BY 8 DESC, 24";

    private static final String ONLY_DIALOGS_WAITING = DIALOGS_WAITING + " ORDER BY 8 DESC, 24";

    private static final String SHARES_GROUP =
            "SELECT 1 FROM message INDEXED BY plain_in_group WHERE group_id = ? AND group_id != handle";

    private static final String MESSAGES = """
            SELECT sequence, kind, type, validation, enqueued_at, id, failures, failed_at, failure, size, large_body,
                envelope, body, deliveries
            FROM message
            """;
    private static final String SPAN =
            MESSAGES + "WHERE handle = ? AND box = ? AND sequence BETWEEN ? AND ? ORDER BY sequence";
    static final String BY_ID = MESSAGES + "WHERE id = ?";

    private static final String BY_GROUP =
            DIALOG.formatted("INDEXED BY waiting_by_group") + "WHERE e.service = ?1 AND e.oldest IS NOT NULL AND ";
    private static final List<String> AFTER_GROUP = List.of(
            BY_GROUP + "e.priority = ?2 AND e.group_id > ?3 ORDER BY e.group_id",
            BY_GROUP + "e.priority < ?2 AND ?3 IS NOT NULL ORDER BY e.priority DESC, e.group_id");

    private Queries() {}

    public static Optional<StoredDialog> dialog(Sql sql, UUID handle) throws SQLException {
        return Handles.isPlain(handle)
                ? PlainQueries.byHandle(sql, handle)
                : sql.first(Queries::readDialog, BY_HANDLE, handle);
    }

    public static Optional<UUID> groupOf(Sql sql, UUID handle) throws SQLException {
        return sql.first(
                row -> Sql.uuid(row, 1),
                Handles.isPlain(handle)
                        ? "SELECT group_id FROM message WHERE handle = ?"
                        : "SELECT group_id FROM endpoint WHERE handle = ?",
                handle);
    }

    public static Optional<Integer> serviceOf(Sql sql, UUID group) throws SQLException {
        return sql.first(row -> row.getInt(1), SERVICE_OF_GROUP, group);
    }

    // The SQL has no LIMIT, as SQLite compiles a statement again whenever a parameter for that is bound.
    public static List<StoredDialog> waiting(Sql sql, int service, UUID group, Set<Integer> contracts, int limit)
            throws SQLException {
        // Most groups have no plain message, and the query that merges those in costs twice as much.
        boolean hasPlain = Handles.isPlain(group)
                || sql.first(row -> true, SHARES_GROUP, group).isPresent();
        try (ResultSet rows =
                sql.query(hasPlain ? WAITING : ONLY_DIALOGS_WAITING, group, service, idFilter(contracts))) {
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
                long size = size(rows);
                Message message = readMessage(sql, rows, budget.loads(bytes, size));
                byte[] envelope = message.content().envelope();
                messages.add(
                        budget.loads(bytes, size)
                                ? message
                                : message.with(Content.unloaded(Math.toIntExact(size - envelope.length), envelope)));
                bytes += size;
            }
            return messages;
        }
    }

    /** An SQL condition: whether the parameter, an {@link #idFilter}, allows this contract. */
    static String allows(String parameter, Object contract) {
        return "(%1$s IS NULL OR instr(%1$s, ',' || %2$s || ','))".formatted(parameter, contract);
    }

    public static ResultSet select(Sql sql, Span span) throws SQLException {
        return sql.query(SPAN, span.handle(), span.box().code(), span.first(), span.last());
    }

    public static long size(ResultSet message) throws SQLException {
        return message.getLong(10);
    }

    /** Seeks from one service with messages to the next, so its cost depends only on the number of those services. */
    public static Set<Integer> servicesWithMessages(Sql sql) throws SQLException {
        String next = """
        SELECT service FROM endpoint INDEXED BY waiting_by_age WHERE service > ?1 AND oldest IS NOT NULL
        UNION ALL SELECT service FROM message INDEXED BY plain_alone WHERE service > ?1 AND offered AND group_id = handle
        UNION ALL SELECT service FROM message INDEXED BY plain_grouped_by_age
            WHERE service > ?1 AND offered AND group_id != handle
        ORDER BY 1""";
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
        String state = row.getString(11);
        if (state == null) {
            return new StoredDialog(PlainQueries.read(row), row.getBoolean(23));
        }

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
                DialogState.valueOf(state),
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

    static long time(ResultSet row, int column) throws SQLException {
        Long time = nullable(row, column);
        return time == null ? ConversationEndpoint.NEVER : time;
    }

    private static @Nullable Long nullable(ResultSet row, int column) throws SQLException {
        long value = row.getLong(column);
        return value == 0 && row.wasNull() ? null : value;
    }
}
