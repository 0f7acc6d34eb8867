package dev.parley.sqlite.statement;

import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreViews;
import dev.parley.sqlite.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Collects a page of a view's messages, from dialogs that are given in order of handle. */
public final class MessagePage {

    private final Sql sql;
    private final List<MessageBox> boxes;
    private final StoreViews.Place after;
    private final Budget budget;
    private final boolean bodies;
    private final List<StoreViews.Placed> found = new ArrayList<>();
    private long bytes;
    private boolean full;

    public MessagePage(Sql sql, Set<MessageBox> boxes, StoreViews.Place after, Budget budget, boolean bodies) {
        this.sql = sql;
        this.boxes =
                boxes.stream().sorted(Comparator.comparingInt(MessageBox::code)).toList();
        this.after = after;
        this.budget = budget;
        this.bodies = bodies;
    }

    public List<StoreViews.Placed> found() {
        return found;
    }

    public boolean hasRoom() {
        return !full && found.size() < budget.count();
    }

    /** Adds as many of the dialog's messages as there is room for. */
    public void add(StoredDialog dialog) throws SQLException {
        boolean resumed = dialog.endpoint().handle().equals(after.handle());
        for (MessageBox box : boxes) {
            if (hasRoom() && (!resumed || box.code() >= after.box().code())) {
                add(dialog, box, resumed && box == after.box() ? after.sequence() + 1 : Long.MIN_VALUE);
            }
        }
    }

    private void add(StoredDialog dialog, MessageBox box, long first) throws SQLException {
        try (ResultSet rows =
                Queries.select(sql, new Span(box, dialog.endpoint().handle(), first, Long.MAX_VALUE))) {
            while (!full && rows.next()) {
                long cost = bodies ? Queries.size(rows) : 0;
                full = !budget.admits(found.size(), bytes, cost);
                if (!full) {
                    Message message = Queries.readMessage(sql, rows, bodies);
                    found.add(new StoreViews.Placed(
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
