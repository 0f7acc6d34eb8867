package dev.parley.sqlite.statement;

import dev.parley.engine.store.StoreViews;
import dev.parley.sqlite.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads a page of the view of conversation groups, which have no table of their own. */
public final class ConversationGroupPage {

    /** Each finds the next group, so a group's size costs nothing. */
    private static final List<String> NEXT = List.of(
            "SELECT group_id, service FROM endpoint WHERE group_id > ? ORDER BY group_id",
            "SELECT group_id, service FROM message INDEXED BY plain_in_group WHERE group_id > ? AND group_id != handle ORDER BY group_id");

    private static final String ALONE =
            "SELECT handle, service FROM message INDEXED BY plain_reviewed WHERE reviewed_for = ? AND service = ? AND handle > ? AND group_id = handle ORDER BY handle LIMIT ";

    private ConversationGroupPage() {}

    public static List<StoreViews.Group> read(Sql sql, @Nullable UUID after, int limit) throws SQLException {
        byte[] start = after == null ? new byte[0] : Sql.bytes(after);
        List<StoreViews.Group> found = new ArrayList<>();
        for (String query : NEXT) {
            Optional<StoreViews.Group> next = sql.first(ConversationGroupPage::group, query, (Object) start);
            for (int left = limit; left > 0 && next.isPresent(); left--) {
                found.add(next.get());
                next = sql.first(ConversationGroupPage::group, query, next.get().id());
            }
        }
        for (PlainQueries.Run run : PlainQueries.runs(sql)) {
            found.addAll(sql.list(ConversationGroupPage::group, ALONE + limit, run.review(), run.service(), start));
        }
        // As text, ids are in the order of their bytes.
        return found.stream()
                .distinct()
                .sorted(Comparator.comparing(group -> group.id().toString()))
                .limit(limit)
                .toList();
    }

    private static StoreViews.Group group(ResultSet row) throws SQLException {
        return new StoreViews.Group(Sql.uuid(row, 1), row.getInt(2));
    }
}
