package dev.parley.postgres.statement;

import static dev.parley.postgres.connection.Sql.Column.booleans;
import static dev.parley.postgres.connection.Sql.Column.bytes;
import static dev.parley.postgres.connection.Sql.Column.ints;
import static dev.parley.postgres.connection.Sql.Column.longs;
import static dev.parley.postgres.connection.Sql.Column.texts;
import static dev.parley.postgres.connection.Sql.Column.uuids;
import static java.util.Objects.requireNonNull;

import dev.parley.engine.message.HeaderKeys;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.sql.DialogRequest;
import dev.parley.engine.sql.PostRequest;
import dev.parley.engine.store.Changes;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Table;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.TableFunctions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a transaction's changes as calls of Parley's functions: in one round trip, unless they are very many. */
public final class Calls {

    private static final int ROWS_PER_CALL = 1000;
    private static final long BYTES_PER_CALL = 8 << 20;

    /**
     * Matches no message. It is passed for an endpoint whose queue the engine has emptied, and which no sender can
     * reach.
     */
    private static final Changes.Destroy NOTHING = new Changes.Destroy(
            new Span(MessageBox.QUEUE, new UUID(0, 0), Long.MAX_VALUE, Long.MAX_VALUE), Removal.ENDED);

    private final Sql sql;
    private final Map<UUID, ConversationEndpoint> asRead;
    private final List<String> statements = new ArrayList<>();
    private final List<Object> parameters = new ArrayList<>();

    /** {@code asRead} has the endpoints as they were read under their locks. */
    public Calls(Sql sql, Map<UUID, ConversationEndpoint> asRead) {
        this.sql = sql;
        this.asRead = asRead;
    }

    /**
     * Adds the calls for the changes. {@code placeholders} are group ids that were given a row only to be locked.
     * {@link #send} must follow.
     */
    public Calls forAll(Changes changes, Collection<UUID> placeholders) throws SQLException {
        Optional<List<Object>> single =
                placeholders.isEmpty() ? SingleMessageCommit.of(changes, this::asRead) : Optional.empty();
        if (single.isPresent()) {
            call("commit_single_message", single.get());
            return this;
        }
        each(changes.added(), row -> 0, this::add);
        each(changes.updated(), row -> 0, this::update);
        each(
                changes.moved(),
                row -> 0,
                rows -> call(
                        "move_endpoints",
                        List.of(uuids(rows, ConversationEndpoint::handle), uuids(rows, ConversationEndpoint::group))));
        each(changes.destroyed(), row -> 0, this::destroy);
        each(changes.counted(), row -> 0, rows -> call("count_removals", List.of(texts(rows, Removal::name))));
        each(changes.removed(), row -> 0, rows -> remove(rows, changes.destroyed()));

        each(changes.retained(), row -> 0, rows -> call("retain_messages", spans(rows)));
        each(changes.taken(), row -> 0, rows -> call("take_messages", spans(rows)));
        each(changes.put(), put -> put.message().content().size(), this::put);
        each(changes.corrected(), put -> put.message().content().size(), this::correct);
        each(
                changes.plainUpdated(),
                row -> 0,
                rows -> call(
                        "update_plain",
                        List.of(
                                uuids(rows, PlainMessage::handle),
                                uuids(rows, PlainMessage::group),
                                longs(rows, PlainMessage::reviewedFor))));
        each(
                changes.plainRemoved(),
                row -> 0,
                rows -> call(
                        "remove_plain",
                        List.of(
                                uuids(rows, Changes.RemovePlain::handle),
                                texts(
                                        rows,
                                        row -> row.reason() == null
                                                ? null
                                                : row.reason().name()))));
        each(changes.posted(), post -> post.message().content().size(), this::post);
        each(
                changes.postsApplied(),
                row -> 0,
                rows -> call(
                        "delete_posts",
                        List.of(texts(rows, row -> row.post().service()), longs(rows, PostRequest::id))));
        each(
                changes.requestsApplied(),
                row -> 0,
                rows -> call(
                        "delete_dialog_requests",
                        List.of(uuids(rows, row -> row.side().handle()), longs(rows, DialogRequest::id))));
        eachGroup("cancel_reminders", changes.dialogsLeft());
        eachGroup(
                "drop_empty_groups",
                Stream.concat(changes.vacated().stream(), placeholders.stream()).toList());
        forRows(changes.rows());
        eachGroup("hide_groups", changes.hidden());
        eachGroup("show_groups", changes.shown());
        return this;
    }

    /** Tables are written in a fixed order, so that two commits cannot deadlock between them. {@link #send} must follow. */
    public Calls forRows(List<RowChange> changes) throws SQLException {
        Map<Table<?>, List<List<?>>> byTable = new TreeMap<>(Comparator.comparing(Table::name));
        for (RowChange change : changes) {
            Row row = change.row();
            byTable.computeIfAbsent(change.table(), table -> new ArrayList<>())
                    .add(
                            row == null
                                    ? Collections.singletonList(change.id())
                                    : change.table().valuesOf(row));
        }
        for (Map.Entry<Table<?>, List<List<?>>> table : byTable.entrySet()) {
            each(table.getValue(), Calls::bytesIn, rows -> write(table.getKey(), rows));
        }
        return this;
    }

    private void add(List<ConversationEndpoint> rows) {
        List<ConversationEndpoint.Terms> terms =
                rows.stream().map(ConversationEndpoint::terms).toList();
        List<Sql.Column> columns = new ArrayList<>(List.of(
                uuids(terms, ConversationEndpoint.Terms::handle),
                uuids(terms, ConversationEndpoint.Terms::farHandle),
                uuids(terms, ConversationEndpoint.Terms::conversation),
                uuids(rows, ConversationEndpoint::group),
                longs(terms, ConversationEndpoint.Terms::expiresAt),
                ints(terms, ConversationEndpoint.Terms::service),
                ints(terms, ConversationEndpoint.Terms::contract),
                ints(terms, ConversationEndpoint.Terms::priority),
                booleans(terms, ConversationEndpoint.Terms::initiator),
                texts(terms, ConversationEndpoint.Terms::farService),
                texts(terms, ConversationEndpoint.Terms::farBroker),
                booleans(terms, ConversationEndpoint.Terms::encryption)));
        columns.addAll(progress(rows));
        call("add_endpoints", columns);
    }

    private void update(List<ConversationEndpoint> rows) {
        List<Sql.Column> columns = new ArrayList<>(withCountersAsRead(
                rows.stream().map(ConversationEndpoint::handle).toList()));
        columns.addAll(progress(rows));
        call("update_endpoints", columns);
    }

    private void eachGroup(String function, List<UUID> groups) throws SQLException {
        each(groups, row -> 0, rows -> call(function, List.of(uuids(rows, id -> id))));
    }

    private void post(List<Changes.Post> rows) {
        List<PlainMessage> plain = rows.stream().map(Changes.Post::plain).toList();
        List<Message> messages = rows.stream().map(Changes.Post::message).toList();
        List<HeaderKeys> keys = rows.stream()
                .map(post -> HeaderKeys.of(
                        post.plain().box(),
                        post.plain().handle(),
                        0,
                        post.message().content()))
                .toList();
        call(
                "post_messages",
                List.of(
                        uuids(plain, PlainMessage::handle),
                        ints(plain, one -> one.box().code()),
                        uuids(plain, PlainMessage::group),
                        ints(plain, PlainMessage::service),
                        texts(plain, PlainMessage::origin),
                        ints(plain, PlainMessage::priority),
                        longs(plain, PlainMessage::deliverAt),
                        longs(plain, PlainMessage::expiresAt),
                        longs(plain, PlainMessage::reviewedFor),
                        texts(messages, message -> message.label().type()),
                        texts(messages, message -> message.label().validation().name()),
                        texts(messages, message -> message.kind().name()),
                        longs(messages, Message::enqueuedAt),
                        bytes(messages, message -> message.content().envelope()),
                        bytes(messages, message -> message.content().body()),
                        longs(keys, HeaderKeys::correlation),
                        longs(keys, HeaderKeys::id)));
    }

    private void write(Table<?> table, List<List<?>> rows) {
        // A row that is deleted has only its id.
        List<Sql.Column> columns = new ArrayList<>(List.of(booleans(rows, values -> values.size() > 1)));
        for (Table.Column column : table.columns()) {
            int place = columns.size() - 1;
            List<@Nullable Object> values = new ArrayList<>();
            rows.forEach(row -> values.add(place < row.size() ? row.get(place) : null));
            columns.add(Sql.Column.of(column, values));
        }
        call(TableFunctions.writerOf(table), columns);
    }

    private static long bytesIn(List<?> values) {
        return values.stream()
                .mapToLong(value -> value instanceof byte[] bytes ? bytes.length : 0)
                .sum();
    }

    private void destroy(List<Changes.Destroy> rows) {
        List<Sql.Column> columns =
                new ArrayList<>(spans(rows.stream().map(Changes.Destroy::span).toList()));
        columns.add(texts(rows, row -> row.reason().name()));
        call("destroy_messages", columns);
    }

    private void remove(List<UUID> handles, List<Changes.Destroy> destroyed) {
        Map<UUID, Changes.Destroy> unread = new HashMap<>();
        destroyed.stream()
                .filter(row ->
                        row.span().box() == MessageBox.QUEUE && row.span().last() == Long.MAX_VALUE)
                .forEach(row -> unread.putIfAbsent(row.span().handle(), row));
        List<Changes.Destroy> rows = handles.stream()
                .map(handle -> unread.getOrDefault(handle, NOTHING))
                .toList();
        List<Sql.Column> columns = new ArrayList<>(withCountersAsRead(handles));
        columns.add(longs(rows, row -> row.span().first()));
        columns.add(texts(rows, row -> row.reason().name()));
        call("remove_endpoints", columns);
    }

    private static List<Sql.Column> spans(List<Span> rows) {
        return List.of(
                uuids(rows, Span::handle),
                ints(rows, span -> span.box().code()),
                longs(rows, Span::first),
                longs(rows, Span::last));
    }

    private void put(List<Changes.Put> rows) {
        List<Message> messages = rows.stream().map(Changes.Put::message).toList();
        List<HeaderKeys> keys = rows.stream().map(Calls::keysOf).toList();
        call(
                "put_messages",
                List.of(
                        uuids(rows, Changes.Put::handle),
                        ints(rows, put -> put.box().code()),
                        longs(messages, Message::sequence),
                        texts(messages, message -> message.kind().name()),
                        texts(messages, message -> message.label().type()),
                        texts(messages, message -> message.label().validation().name()),
                        longs(messages, Message::enqueuedAt),
                        bytes(messages, message -> message.content().envelope()),
                        bytes(messages, message -> message.content().body()),
                        longs(keys, HeaderKeys::correlation),
                        longs(keys, HeaderKeys::id)));
    }

    private void correct(List<Changes.Put> rows) {
        call(
                "correct_messages",
                List.of(
                        uuids(rows, Changes.Put::handle),
                        longs(rows, put -> put.message().sequence()),
                        bytes(rows, put -> put.message().content().body())));
    }

    static HeaderKeys keysOf(Changes.Put put) {
        return HeaderKeys.of(
                put.box(), put.handle(), put.message().sequence(), put.message().content());
    }

    private List<Sql.Column> withCountersAsRead(List<UUID> handles) {
        return List.of(
                uuids(handles, handle -> handle),
                longs(handles, handle -> asRead(handle).counters().nextSend()),
                longs(handles, handle -> asRead(handle).counters().nextReceive()));
    }

    private ConversationEndpoint asRead(UUID handle) {
        return requireNonNull(asRead.get(handle), "Bug: an endpoint was changed unread");
    }

    private static List<Sql.Column> progress(List<ConversationEndpoint> rows) {
        return List.of(
                texts(rows, row -> row.state().name()),
                longs(rows, row -> row.counters().nextSend()),
                longs(rows, row -> row.counters().nextDelivery()),
                longs(rows, row -> row.counters().nextReceive()),
                longs(rows, row -> row.schedule().timerAt()),
                longs(rows, row -> row.schedule().dueAt()),
                longs(rows, row -> row.schedule().blockedAt()),
                longs(rows, row -> row.schedule().reviewedFor()));
    }

    /** Divides the rows into calls of bounded size. A full call is sent at once. */
    private <T> void each(List<T> rows, ToLongFunction<T> size, Consumer<List<T>> call) throws SQLException {
        int from = 0;
        long bytes = 0;
        for (int i = 0; i < rows.size(); i++) {
            long more = size.applyAsLong(rows.get(i));
            if (i > from && (i - from == ROWS_PER_CALL || bytes + more > BYTES_PER_CALL)) {
                call.accept(rows.subList(from, i));
                send();
                from = i;
                bytes = 0;
            }
            bytes += more;
        }
        if (from < rows.size()) {
            call.accept(rows.subList(from, rows.size()));
        }
    }

    public void call(String function, List<?> columns) {
        StringJoiner statement = new StringJoiner(", ", "SELECT parley." + function + "(", ")");
        for (Object column : columns) {
            byte[] streamed =
                    column instanceof Sql.Column array ? array.streamed().orElse(null) : null;
            statement.add(streamed == null ? "?" : "ARRAY[?::bytea]");
            parameters.add(streamed == null ? column : streamed);
        }
        statements.add(statement.toString());
    }

    /** Sends the calls that have not been sent yet. */
    public void send() throws SQLException {
        if (!statements.isEmpty()) {
            sql.run(String.join("; ", statements), parameters.toArray());
            statements.clear();
            parameters.clear();
        }
    }
}
