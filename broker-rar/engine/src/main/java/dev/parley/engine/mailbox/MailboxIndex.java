package dev.parley.engine.mailbox;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.table.LapsedMailboxRow;
import dev.parley.engine.table.MailboxHolderRow;
import dev.parley.engine.table.MailboxRow;
import dev.parley.engine.table.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** One version of all mailboxes, by id, by name and by topic. Immutable. */
public final class MailboxIndex {

    public static final MailboxIndex EMPTY = new MailboxIndex(List.of());

    private final Map<Integer, Mailbox> byId = new TreeMap<>();
    private final Map<String, Mailbox> byName = new HashMap<>();
    private final Map<String, List<Mailbox>> byTopic = new HashMap<>();
    private final Map<Integer, LapsedMailboxRow> lapsed = new TreeMap<>();

    public MailboxIndex(Collection<Row> rows) {
        Map<Integer, Set<UUID>> holders = new HashMap<>();
        for (Row row : rows) {
            if (row instanceof MailboxHolderRow holder) {
                holders.computeIfAbsent(holder.service(), id -> new HashSet<>()).add(holder.node());
            } else if (row instanceof LapsedMailboxRow gone) {
                lapsed.put(gone.service(), gone);
            }
        }
        for (Row row : rows) {
            if (row instanceof MailboxRow stored) {
                byId.put(
                        stored.service(),
                        MailboxRows.toMailbox(stored, holders.getOrDefault(stored.service(), Set.of())));
            }
        }
        for (Mailbox mailbox : byId.values()) {
            byName.put(mailbox.name(), mailbox);
            if (mailbox.purpose() instanceof Mailbox.Subscription subscription) {
                byTopic.computeIfAbsent(subscription.topic(), topic -> new ArrayList<>())
                        .add(mailbox);
            }
        }
    }

    public boolean has(int id) {
        return byId.containsKey(id);
    }

    /** The mailbox must exist. */
    public Mailbox get(int id) {
        return requireNonNull(byId.get(id), () -> "Bug: there is no mailbox " + id);
    }

    public Optional<Mailbox> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** In the order of their ids. */
    public Collection<Mailbox> all() {
        return Collections.unmodifiableCollection(byId.values());
    }

    public List<Mailbox> subscriptionsTo(String topic) {
        return Collections.unmodifiableList(byTopic.getOrDefault(topic, List.of()));
    }

    /**
     * Present if the mailbox was removed because a lease expired. Any other missing mailbox was closed or unsubscribed.
     */
    public Optional<LapsedMailboxRow> lapsed(int id) {
        return Optional.ofNullable(lapsed.get(id));
    }

    public Collection<LapsedMailboxRow> allLapsed() {
        return Collections.unmodifiableCollection(lapsed.values());
    }
}
