package dev.parley.sqlite.schema;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.message.HeaderKeys;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Tables;
import dev.parley.engine.upgrade.Format1;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.statement.BranchWork;
import dev.parley.sqlite.statement.LargeBodies;
import dev.parley.sqlite.statement.TableStatements;
import dev.parley.sqlite.statement.Write;
import dev.parley.sqlite.statement.Write.Step;
import dev.parley.sqlite.statement.WritePlan;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Rewrites the prepared branches of format 1, so that their commits write the rows of format 2. */
final class Format1Branches {

    // Indexes into the parameters of format 1's ADD_ENDPOINT.
    private static final int SERVICE = 4;
    private static final int FAR_SERVICE = 5;
    private static final int PRIORITY = 7;
    private static final int EXPIRES_AT = 8;
    private static final int GROUP = 9;
    private static final int TIMER_AT = 14;
    private static final int REVIEWED_FOR = 17;

    // Indexes into the parameters of format 1's PUT_MESSAGE.

    private static final int BOX = 1;
    private static final int SEQUENCE = 2;
    private static final int KIND = 3;
    private static final int TYPE = 4;
    private static final int SIZE = 7;
    private static final int LARGE_BODY = 8;
    private static final int ENVELOPE = 9;
    private static final int BODY = 10;

    private final Sql sql;

    /** The plain messages whose endpoints the branch adds. Their content follows in a later step. */
    private final Map<UUID, PlainMessage> posted = new HashMap<>();

    Format1Branches(Sql sql) {
        this.sql = sql;
    }

    void convert() throws SQLException {
        for (long id : sql.list(row -> row.getLong(1), "SELECT id FROM branch")) {
            BranchWork work = sql.first(
                            row -> BranchWork.decode(
                                    new BranchId(row.getInt(1), row.getString(2), row.getString(3)),
                                    row.getBytes(4),
                                    this::convert),
                            "SELECT format_id, global, qualifier, work FROM branch WHERE id = ?",
                            id)
                    .orElseThrow();
            sql.update("UPDATE branch SET work = ? WHERE id = ?", work.encode(), id);
        }
    }

    private List<Write> convert(String step, List<@Nullable Object> values) throws SQLException {
        return switch (step) {
            case "ADD_ENDPOINT" -> addEndpoint(values);
            case "UPDATE_ENDPOINT", "ADVANCE_ENDPOINT" -> updateEndpoint(Step.valueOf(step), values);
            case "REMOVE_ENDPOINT" -> removeEndpoint(id(values, 0));
            case "MOVE_ENDPOINT" ->
                List.of(new Write(Handles.isPlain(id(values, 1)) ? Step.MOVE_PLAIN : Step.MOVE_ENDPOINT, values));
            case "PUT_MESSAGE" -> List.of(putMessage(values));
            case "PUT_NOTE" -> putNote(values);
            case "DROP_NOTE" ->
                Format1.tableOf(text(values, 1), id(values, 0)).stream()
                        .map(table -> TableStatements.writeOf(RowChange.delete(table, id(values, 0))))
                        .toList();
            case "DROP_NOTES_IF_EMPTY" -> List.of(new Write(Step.DROP_ROWS_IF_EMPTY, values));
            default -> List.of(new Write(Step.valueOf(step), values));
        };
    }

    private List<Write> addEndpoint(List<@Nullable Object> values) {
        UUID handle = id(values, 0);
        if (!Handles.isPlain(handle)) {
            return List.of(new Write(Step.ADD_ENDPOINT, values));
        }
        posted.put(
                handle,
                new PlainMessage(
                        handle,
                        id(values, GROUP),
                        (int) number(values, SERVICE),
                        text(values, FAR_SERVICE),
                        (int) number(values, PRIORITY),
                        number(values, TIMER_AT),
                        number(values, EXPIRES_AT),
                        number(values, REVIEWED_FOR)));
        return List.of();
    }

    /**
     * Drops the update of a plain message's endpoint. It could change only reviewed_for, which the sweeper does again.
     */
    private static List<Write> updateEndpoint(Step step, List<@Nullable Object> values) {
        return Handles.isPlain(id(values, values.size() - 1)) ? List.of() : List.of(new Write(step, values));
    }

    /**
     * The REMOVE_MESSAGES that follows deletes a plain message. Format 1 deleted a remote endpoint's note with its
     * group, so its rows need steps of their own.
     */
    private static List<Write> removeEndpoint(UUID handle) {
        return Handles.isPlain(handle)
                ? List.of()
                : List.of(
                        Step.REMOVE_ENDPOINT.with(handle),
                        TableStatements.writeOf(RowChange.delete(Tables.REMOTE_ENDPOINT, handle)),
                        TableStatements.writeOf(RowChange.delete(Tables.CLOSE_MARKER, handle)));
    }

    private Write putMessage(List<@Nullable Object> values) throws SQLException {
        UUID handle = id(values, 0);
        // Format 1 stored a close marker as a Timer. A real Timer has the full name of its type.
        if (text(values, KIND).equals("TIMER") && !text(values, TYPE).equals(MessageType.TIMER.name())) {
            return TableStatements.writeOf(RowChange.put(Format1.closeMarker(handle, text(values, TYPE))));
        }
        Content stored = LargeBodies.content(
                sql, number(values, SIZE), values.get(LARGE_BODY), bytes(values, ENVELOPE), (byte[]) values.get(BODY));
        byte[] envelope = Format1.envelopeOf(stored);
        values.set(ENVELOPE, envelope);
        values.set(SIZE, new Content(stored.body(), envelope).size());
        HeaderKeys keys =
                HeaderKeys.of(MessageBox.of((int) number(values, BOX)), handle, number(values, SEQUENCE), stored);
        Collections.addAll(values, keys.correlation(), keys.id());
        PlainMessage plain = posted.remove(handle);
        return plain == null ? new Write(Step.PUT_MESSAGE, values) : WritePlan.post(plain, values);
    }

    private List<Write> putNote(List<@Nullable Object> values) throws SQLException {
        UUID id = id(values, 0);
        return Format1.rowOf(
                        text(values, 1),
                        id,
                        new Content(bytes(values, 4), bytes(values, 3)),
                        Format2Migration.blockedAt(sql, id))
                .stream()
                .map(row -> TableStatements.writeOf(RowChange.put(row)))
                .toList();
    }

    private static UUID id(List<@Nullable Object> values, int place) {
        return Sql.uuid(bytes(values, place));
    }

    private static long number(List<@Nullable Object> values, int place) {
        return values.get(place) instanceof Number number ? number.longValue() : ConversationEndpoint.NEVER;
    }

    private static String text(List<@Nullable Object> values, int place) {
        return (String) requireNonNull(values.get(place));
    }

    private static byte[] bytes(List<@Nullable Object> values, int place) {
        return (byte[]) requireNonNull(values.get(place));
    }
}
