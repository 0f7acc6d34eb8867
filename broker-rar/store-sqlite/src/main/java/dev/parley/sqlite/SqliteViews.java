package dev.parley.sqlite;

import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Note;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.store.StoreViews;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.connection.ViewConnections;
import dev.parley.sqlite.statement.DialogSearch;
import dev.parley.sqlite.statement.Queries;
import dev.parley.sqlite.statement.Tallies;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The views of the embedded store. */
record SqliteViews(ViewConnections readers) implements StoreViews {

    @Override
    public StoreStatistics statistics() {
        return readers.read(Tallies::read);
    }

    @Override
    public List<StoredDialog> dialogs(Filter filter, UUID after, int limit) {
        return readers.read(sql -> new DialogSearch(sql, filter).after(after, limit));
    }

    @Override
    public List<Placed> messages(Filter filter, Set<MessageBox> boxes, Place after, Budget budget, boolean bodies) {
        List<MessageBox> inOrder =
                boxes.stream().sorted(Comparator.comparingInt(MessageBox::code)).toList();
        return readers.read(sql -> {
            MessagePage page = new MessagePage(budget, bodies);
            new DialogSearch(sql, filter).withMessages(boxes, after.handle(), budget.count(), dialog -> {
                boolean resumed = dialog.endpoint().handle().equals(after.handle());
                for (MessageBox box : inOrder) {
                    if (!resumed || box.code() >= after.box().code()) {
                        page.add(
                                sql,
                                dialog,
                                box,
                                resumed && box == after.box() ? after.sequence() + 1 : Long.MIN_VALUE);
                    }
                }
                return !page.full && page.found.size() < budget.count();
            });
            return page.found;
        });
    }

    @Override
    public List<Group> groups(@Nullable UUID after, int limit) {
        return readers.read(sql -> {
            try (ResultSet rows = sql.query(
                    "SELECT group_id, service FROM endpoint WHERE group_id > ? GROUP BY group_id ORDER BY group_id",
                    key(after))) {
                List<Group> groups = new ArrayList<>();
                while (groups.size() < limit && rows.next()) {
                    groups.add(new Group(Sql.uuid(rows, 1), rows.getInt(2)));
                }
                return groups;
            }
        });
    }

    @Override
    public List<Note> notes(Note.Kind kind, @Nullable UUID after, Budget budget) {
        String query =
                "SELECT id, length(body) + length(envelope), body, envelope FROM note WHERE kind = ? AND id > ? ORDER BY id";
        return readers.read(sql -> {
            try (ResultSet rows = sql.query(query, kind.name(), key(after))) {
                List<Note> notes = new ArrayList<>();
                for (long bytes = 0;
                        rows.next() && budget.admits(notes.size(), bytes, rows.getLong(2));
                        bytes += rows.getLong(2)) {
                    notes.add(new Note(kind, Sql.uuid(rows, 1), new Content(rows.getBytes(3), rows.getBytes(4))));
                }
                return notes;
            }
        });
    }

    private static byte[] key(@Nullable UUID after) {
        return after == null ? new byte[0] : Sql.bytes(after);
    }

    private static final class MessagePage {

        final List<Placed> found = new ArrayList<>();
        final Budget budget;
        final boolean bodies;
        long bytes;
        boolean full;

        MessagePage(Budget budget, boolean bodies) {
            this.budget = budget;
            this.bodies = bodies;
        }

        void add(Sql sql, StoredDialog dialog, MessageBox box, long first) throws SQLException {
            try (ResultSet rows =
                    Queries.select(sql, new Span(box, dialog.endpoint().handle(), first, Long.MAX_VALUE))) {
                while (!full && rows.next()) {
                    long cost = bodies ? Queries.size(rows) : 0;
                    full = !budget.admits(found.size(), bytes, cost);
                    if (!full) {
                        Message message = Queries.readMessage(sql, rows, bodies);
                        found.add(new Placed(
                                dialog,
                                box,
                                message,
                                Queries.size(rows) - message.content().envelope().length));
                        bytes += cost;
                    }
                }
            }
        }
    }
}
