package dev.parley.sqlite;

import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.Table;
import dev.parley.sqlite.connection.ViewConnections;
import dev.parley.sqlite.statement.ConversationGroupPage;
import dev.parley.sqlite.statement.DialogSearch;
import dev.parley.sqlite.statement.MessagePage;
import dev.parley.sqlite.statement.PlainQueries;
import dev.parley.sqlite.statement.TableStatements;
import dev.parley.sqlite.statement.Tallies;
import java.sql.ResultSet;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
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
    public List<StoredDialog> plainMessages(Filter filter, UUID after, int limit) {
        return readers
                .read(sql -> PlainQueries.page(sql, filter, EnumSet.allOf(MessageBox.class), after, limit + 1))
                .stream()
                .filter(plain -> !plain.endpoint().handle().equals(after))
                .limit(limit)
                .toList();
    }

    @Override
    public List<Placed> messages(Filter filter, Set<MessageBox> boxes, Place after, Budget budget, boolean bodies) {
        return readers.read(sql -> {
            // While this is open, the reads inside it share its snapshot.
            try (ResultSet snapshot = sql.query("SELECT 1 FROM broker")) {
                MessagePage page = new MessagePage(sql, boxes, after, budget, bodies);
                // One more than a page, as the first may be the one at which the last page ended.
                Deque<StoredDialog> plain =
                        new ArrayDeque<>(PlainQueries.page(sql, filter, boxes, after.handle(), budget.count() + 1));
                new DialogSearch(sql, filter).withMessages(boxes, after.handle(), budget.count(), dialog -> {
                    String handle = dialog.endpoint().handle().toString();
                    while (!plain.isEmpty()
                            && plain.getFirst().endpoint().handle().toString().compareTo(handle) < 0) {
                        page.add(plain.removeFirst());
                    }
                    page.add(dialog);
                    return page.hasRoom();
                });
                for (StoredDialog rest : plain) {
                    page.add(rest);
                }
                return page.found();
            }
        });
    }

    @Override
    public List<Group> groups(@Nullable UUID after, int limit) {
        return readers.read(sql -> ConversationGroupPage.read(sql, after, limit));
    }

    @Override
    public <T extends Row> List<T> rows(Table<T> table, @Nullable UUID after, Budget budget) {
        return readers.read(sql -> TableStatements.page(sql, table, after, budget));
    }

    @Override
    public <T extends Row> List<Bodiless<T>> rowsWithoutBodies(Table<T> table, @Nullable UUID after, int limit) {
        return readers.read(sql -> TableStatements.pageWithoutBodies(sql, table, after, limit));
    }
}
