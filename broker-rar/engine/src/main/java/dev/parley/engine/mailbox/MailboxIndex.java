package dev.parley.engine.mailbox;

import dev.parley.engine.table.LapsedMailboxRow;
import dev.parley.engine.table.MailboxHolderRow;
import dev.parley.engine.table.MailboxRow;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * One version of all mailboxes, by id, by name, by topic and by holder. Immutable: only {@link #after} assigns the
 * fields, in the copy that it returns.
 */
public final class MailboxIndex {

    public static final MailboxIndex EMPTY = new MailboxIndex();

    private SortedTree<UUID, Row> rows = new SortedTree<>();
    private SortedTree<Integer, Mailbox> byId = new SortedTree<>();
    private SortedTree<String, Integer> byName = new SortedTree<>();
    private SortedPairs<String, Integer> byTopic = new SortedPairs<>();
    private SortedPairs<UUID, Integer> byHolder = new SortedPairs<>();
    private SortedPairs<Integer, UUID> holders = new SortedPairs<>();
    private SortedTree<Integer, LapsedMailboxRow> lapsed = new SortedTree<>();

    private MailboxIndex() {}

    public static MailboxIndex of(Collection<Row> rows) {
        return EMPTY.after(rows.stream().map(RowChange::put).toList());
    }

    /** A copy with these changes. Its cost depends on their number, and hardly on that of the mailboxes. */
    public MailboxIndex after(List<RowChange> changes) {
        MailboxIndex next = new MailboxIndex();
        next.rows = rows;
        next.byId = byId;
        next.byName = byName;
        next.byTopic = byTopic;
        next.byHolder = byHolder;
        next.holders = holders;
        next.lapsed = lapsed;
        Map<UUID, RowChange> last = new HashMap<>();
        changes.forEach(change -> last.put(change.id(), change));
        // The old rows go first, as a new one may have the mailbox id of another old one.
        last.keySet().forEach(id -> rows.find(id).ifPresent(next::remove));
        last.values().forEach(change -> Optional.ofNullable(change.row()).ifPresent(next::add));
        return next;
    }

    public boolean has(int id) {
        return byId.find(id).isPresent();
    }

    /** The mailbox must exist. */
    public Mailbox get(int id) {
        return byId.find(id).orElseThrow(() -> new IllegalStateException("Bug: there is no mailbox " + id));
    }

    public Optional<Mailbox> find(String name) {
        return byName.find(name).map(this::get);
    }

    /** In the order of their ids. */
    public Collection<Mailbox> all() {
        return byId.values();
    }

    public List<Mailbox> withNamePrefix(String prefix) {
        return existing(byName.valuesFrom(prefix, name -> name.startsWith(prefix)));
    }

    public List<Mailbox> subscriptionsTo(String topic) {
        return existing(byTopic.membersOf(topic));
    }

    /** The nodes that hold any mailbox. */
    public List<UUID> holders() {
        return byHolder.keys();
    }

    public List<Mailbox> heldBy(UUID node) {
        return existing(byHolder.membersOf(node));
    }

    public int countHeldBy(UUID node) {
        return byHolder.countOf(node);
    }

    /**
     * Present if the mailbox was removed because a lease expired. Any other missing mailbox was closed or unsubscribed.
     */
    public Optional<LapsedMailboxRow> lapsed(int id) {
        return lapsed.find(id);
    }

    public Collection<LapsedMailboxRow> allLapsed() {
        return lapsed.values();
    }

    // The tables are read one after another, so a holder can be known before its mailbox is.
    private List<Mailbox> existing(List<Integer> ids) {
        return ids.stream().flatMap(id -> byId.find(id).stream()).toList();
    }

    private void add(Row row) {
        rows = rows.with(row.id(), row);
        if (row instanceof MailboxRow stored) {
            Mailbox mailbox = MailboxRows.toMailbox(stored, holdersOf(stored.service()));
            byId = byId.with(mailbox.id(), mailbox);
            byName = byName.with(mailbox.name(), mailbox.id());
            String topic = mailbox.topic();
            byTopic = topic == null ? byTopic : byTopic.with(topic, mailbox.id());
        } else if (row instanceof MailboxHolderRow holder) {
            byHolder = byHolder.with(holder.node(), holder.service());
            holders = holders.with(holder.service(), holder.node());
            showHolders(holder.service());
        } else if (row instanceof LapsedMailboxRow gone) {
            lapsed = lapsed.with(gone.service(), gone);
        }
    }

    private void remove(Row row) {
        rows = rows.without(row.id());
        if (row instanceof MailboxRow stored) {
            Mailbox mailbox = MailboxRows.toMailbox(stored, Set.of());
            byId = byId.without(mailbox.id());
            byName = byName.without(mailbox.name());
            String topic = mailbox.topic();
            byTopic = topic == null ? byTopic : byTopic.without(topic, mailbox.id());
        } else if (row instanceof MailboxHolderRow holder) {
            byHolder = byHolder.without(holder.node(), holder.service());
            holders = holders.without(holder.service(), holder.node());
            showHolders(holder.service());
        } else if (row instanceof LapsedMailboxRow gone) {
            lapsed = lapsed.without(gone.service());
        }
    }

    private void showHolders(int id) {
        byId.find(id).ifPresent(mailbox -> byId = byId.with(id, mailbox.withHolders(holdersOf(id))));
    }

    private Set<UUID> holdersOf(int id) {
        return Set.copyOf(holders.membersOf(id));
    }
}
