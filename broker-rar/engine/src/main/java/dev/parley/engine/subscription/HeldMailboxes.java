package dev.parley.engine.subscription;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.mailbox.MailboxDraft;
import dev.parley.engine.node.Alerts;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.NodeLeases;
import dev.parley.engine.node.Signals;
import dev.parley.engine.store.Alert;
import dev.parley.engine.table.LapsedMailboxRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The mailboxes that this node is using, kept so that it can make them again after its lease has lapsed. Only {@link
 * #currentId} is thread-safe.
 */
final class HeldMailboxes {

    private static final Logger LOG = LoggerFactory.getLogger(HeldMailboxes.class);

    private final Catalogs catalogs;
    private final Signals signals;
    private final Alerts alerts;
    private final NodeLeases leases;
    private final IntSupplier newId;
    private final UUID node;
    private final Map<String, Mailbox> byName = new HashMap<>();

    /** Maps each earlier id of a mailbox in use to its current id. */
    private final Map<Integer, Integer> currentIds = new ConcurrentHashMap<>();

    private final Map<String, List<Integer>> earlierIds = new HashMap<>();

    /**
     * Whether a write has failed since all mailboxes were last compared with the store. Unless one has, the store lists
     * this node only for mailboxes that it uses, so that equal counts mean equal sets.
     */
    private boolean inDoubt;

    HeldMailboxes(Catalogs catalogs, Signals signals, Alerts alerts, NodeLeases leases, IntSupplier newId) {
        this.catalogs = catalogs;
        this.signals = signals;
        this.alerts = alerts;
        this.leases = leases;
        this.newId = newId;
        node = leases.node();
    }

    List<String> names() {
        return List.copyOf(byName.keySet());
    }

    boolean isEmpty() {
        return byName.isEmpty();
    }

    /** Whether the store is known to list this node for exactly the mailboxes that it uses. */
    boolean agreeWith(Catalog catalog) {
        return !inDoubt && catalog.mailboxes().countHeldBy(node) == byName.size();
    }

    /** Stores an edit of the mailboxes that may add or remove this node as a holder. */
    Catalog store(Consumer<MailboxDraft> edit) {
        AtomicBoolean sent = new AtomicBoolean();
        try {
            return catalogs.editMailboxes(edit.andThen(draft -> sent.set(true)));
        } catch (RuntimeException | Error e) {
            inDoubt |= sent.get();
            throw e;
        }
    }

    /** As {@link #store}, for a mailbox that has been removed here. After any failure the store may still list this node. */
    void storeRelease(Consumer<MailboxDraft> edit) {
        boolean before = inDoubt;
        inDoubt = true;
        catalogs.editMailboxes(edit);
        inDoubt = before;
    }

    boolean contains(String name) {
        return byName.containsKey(name);
    }

    int currentId(int id) {
        return currentIds.getOrDefault(id, id);
    }

    void put(Mailbox mailbox) {
        if (replace(mailbox)) {
            signals.changed();
        }
    }

    /** Returns whether the mailbox has a new id, which its consumers must follow. */
    private boolean replace(Mailbox mailbox) {
        Mailbox before = byName.put(mailbox.name(), mailbox);
        if (before != null && before.id() != mailbox.id()) {
            List<Integer> earlier = earlierIds.computeIfAbsent(mailbox.name(), name -> new ArrayList<>());
            earlier.add(before.id());
            earlier.forEach(id -> currentIds.put(id, mailbox.id()));
            return true;
        }
        return false;
    }

    void remove(String name) {
        Mailbox removed = byName.remove(name);
        if (removed != null) {
            Optional.ofNullable(earlierIds.remove(name)).ifPresent(ids -> ids.forEach(currentIds::remove));
            alerts.clear(Alert.Kind.LISTENER_REFUSED, describe(removed));
        }
    }

    /** Recreates or rejoins the mailboxes that this catalog no longer lists as held by this node. */
    void restore(Catalog catalog) {
        if (agreeWith(catalog)) {
            return;
        }
        List<Mailbox> lost = byName.values().stream()
                .filter(own ->
                        isRestorable(own, catalog.mailboxes().find(own.name()).orElse(null)))
                .toList();
        if (lost.isEmpty()) {
            inDoubt &= !catalog.mailboxes().heldBy(node).stream().allMatch(listed -> contains(listed.name()));
            return;
        }
        leases.renew();
        Catalog restored = store(draft -> lost.forEach(own -> restore(draft, own)));
        for (Mailbox own : lost) {
            restored.mailboxes()
                    .find(own.name())
                    .filter(stored -> stored.holders().contains(node))
                    .ifPresent(stored -> {
                        alerts.clear(Alert.Kind.LISTENER_REFUSED, describe(own));
                        logGap(own, stored, restored);
                        replace(stored);
                    });
        }
        signals.changed();
    }

    /**
     * Whether a mailbox is lost and can be restored. One that was replaced meanwhile is left alone, as replacing it
     * again would destroy its messages.
     */
    private boolean isRestorable(Mailbox own, @Nullable Mailbox stored) {
        if (stored == null || isAlike(own, stored)) {
            return stored == null
                    || stored.id() != own.id()
                    || !stored.holders().contains(node);
        }
        Alert alert = new Alert(
                Alert.Kind.LISTENER_REFUSED,
                describe(own),
                "While this node's lease had lapsed, another node gave the name to another topic, selector or user. Its consumers here get nothing.",
                "Close those consumers, or remove the other subscription.");
        if (alerts.raise(alert)) {
            LOG.error("The {} cannot be made again. {} {}", alert.object(), alert.cause(), alert.remedy());
        }
        return false;
    }

    /** A recreated mailbox gets a new id, so that setting the old messages aside cannot touch new ones. */
    private void restore(MailboxDraft draft, Mailbox own) {
        Mailbox stored = draft.find(own.name())
                .orElseGet(() -> own.withId(newId.getAsInt()).withHolders(Set.of()));
        if (isAlike(own, stored)) {
            draft.set(own.name(), stored.withHolder(node, true));
        }
    }

    private void logGap(Mailbox own, Mailbox restored, Catalog catalog) {
        if (restored.id() == own.id()) {
            LOG.warn(
                    "This node's lease lapsed, and it now holds the {} again. No message was missed, but another node may have used it meanwhile.",
                    describe(own));
            return;
        }
        LOG.warn(
                "This node's lease lapsed, and the {} is now made again. It got nothing that was sent until {}, since {}",
                describe(own),
                Instant.ofEpochMilli(leases.lastReading()),
                catalog.mailboxes()
                        .lapsed(own.id())
                        .map(LapsedMailboxRow::lapsedAt)
                        .map(at -> Instant.ofEpochMilli(at) + ". The messages that waited then are set aside.")
                        .orElse("another node closed or unsubscribed it."));
    }

    /**
     * Whether both have the same id, or the same purpose and creator. A subscription keeps its id when a user becomes
     * its owner, and gets a new one when it is replaced.
     */
    private static boolean isAlike(Mailbox one, Mailbox other) {
        return one.id() == other.id()
                || (one.purpose().equals(other.purpose()) && Objects.equals(one.creator(), other.creator()));
    }

    private static String describe(Mailbox mailbox) {
        return mailbox.topic() == null
                ? "temporary destination or client id '" + mailbox.name() + "'"
                : "subscription '" + mailbox.name() + "' to topic '" + mailbox.topic() + "'";
    }
}
