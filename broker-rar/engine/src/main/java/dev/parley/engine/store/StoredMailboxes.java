package dev.parley.engine.store;

import dev.parley.engine.mailbox.MailboxIndex;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Tables;
import java.util.List;

/**
 * What the rows of {@link Tables#OF_MAILBOXES} say. Immutable.
 *
 * @param version grows with each change
 */
public record StoredMailboxes(long version, MailboxIndex index) {

    public static final StoredMailboxes NONE = new StoredMailboxes(0, MailboxIndex.EMPTY);

    /** The next version, with these changes. */
    public StoredMailboxes after(List<RowChange> changes) {
        return new StoredMailboxes(version + 1, index.after(changes));
    }
}
