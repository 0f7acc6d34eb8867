package dev.parley.engine.mailbox;

import dev.parley.engine.table.LapsedMailboxRow;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Tables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Changes to one version of the mailboxes. For one thread. */
public final class MailboxDraft {

    private final MailboxIndex before;
    private final Map<String, Optional<Mailbox>> changed = new LinkedHashMap<>();
    private final List<RowChange> lapses = new ArrayList<>();

    public MailboxDraft(MailboxIndex before) {
        this.before = before;
    }

    public Optional<Mailbox> find(String name) {
        return changed.getOrDefault(name, before.find(name));
    }

    /** A null mailbox removes the one with this name. */
    public void set(String name, @Nullable Mailbox mailbox) {
        changed.put(name, Optional.ofNullable(mailbox));
    }

    /** Removes a mailbox whose holders' leases have lapsed, and records that. */
    public void lapse(Mailbox mailbox, long at) {
        set(mailbox.name(), null);
        lapses.add(RowChange.put(MailboxRows.lapsed(mailbox, at)));
    }

    public void forget(LapsedMailboxRow lapsed) {
        lapses.add(RowChange.delete(Tables.LAPSED_MAILBOX, lapsed.id()));
    }

    /** The changes to the rows that differ. A row's deletion comes before the write that replaces it. */
    public List<RowChange> changes() {
        List<RowChange> changes = new ArrayList<>(lapses);
        changed.forEach((name, after) -> {
            List<Row> old = before.find(name).map(MailboxRows::of).orElse(List.of());
            List<Row> wanted = after.map(MailboxRows::of).orElse(List.of());
            old.stream()
                    .filter(row -> !wanted.contains(row))
                    .forEach(row -> changes.add(RowChange.delete(Tables.of(row), row.id())));
            wanted.stream().filter(row -> !old.contains(row)).forEach(row -> changes.add(RowChange.put(row)));
        });
        return changes;
    }
}
