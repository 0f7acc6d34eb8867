package dev.parley.engine.store;

import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * All the rows of {@link Tables#OF_MAILBOXES}, by id. Immutable.
 *
 * @param version grows with each change
 */
public record StoredMailboxes(long version, Map<UUID, Row> rows) {

    public static final StoredMailboxes NONE = new StoredMailboxes(0, Map.of());

    /** The next version, with these changes. */
    public StoredMailboxes after(List<RowChange> changes) {
        Map<UUID, Row> next = new HashMap<>(rows);
        changes.forEach(change -> next.compute(change.id(), (id, old) -> change.row()));
        return new StoredMailboxes(version + 1, next);
    }
}
