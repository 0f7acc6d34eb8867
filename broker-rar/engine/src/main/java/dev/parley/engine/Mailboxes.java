package dev.parley.engine;

import dev.parley.engine.catalog.Mailbox;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Fields;
import dev.parley.engine.store.Note;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes and removes mailboxes, and clears up after those whose holders have gone. Thread-safe.
 *
 * <p>A node that holds one keeps a lease in the store. On a store for one node, every other holder is from an earlier run.
 */
public final class Mailboxes {

    private static final Logger LOG = LoggerFactory.getLogger(Mailboxes.class);
    private static final long LEASE_MILLIS = 60_000;
    private static final long RENEW_MILLIS = 10_000;
    private static final int PURGED_AT_ONCE = 256;

    private final Engine engine;
    private final UUID node;
    private volatile long renewedAt;
    private long checkedAt;

    Mailboxes(Engine engine, UUID node) {
        this.engine = engine;
        this.node = node;
    }

    /** This node, as a holder. It is new at each start. */
    public UUID node() {
        return node;
    }

    /** Whether other nodes can hold mailboxes at the same time as this one. */
    public boolean areShared() {
        return engine.store().servesSeveralNodes();
    }

    /** An id for a new mailbox. */
    public int newId() {
        int id = Mailbox.FIRST_ID | (int) (engine.newId().getLeastSignificantBits() & (Mailbox.FIRST_ID - 2));
        return engine.catalogs().current().mailboxes().has(id) ? newId() : id;
    }

    /**
     * Changes the mailbox of this name atomically, and returns the result. Null stands for none, before and after. The
     * change sees only holders that are alive, and may be called again. A mailbox that is given a new id loses its
     * messages, and one that is not durable goes with its last holder.
     */
    public Optional<Mailbox> change(String name, UnaryOperator<@Nullable Mailbox> change) {
        engine.requireOpen();
        return engine.catalogs()
                .edit(draft -> {
                    Mailbox changed = change.apply(draft.mailboxes()
                            .find(name)
                            .map(this::withLiveHolders)
                            .filter(Mailboxes::isWanted)
                            .orElse(null));
                    if (changed != null && changed.holders().contains(node)) {
                        renew();
                    }
                    draft.setMailbox(name, changed != null && isWanted(changed) ? changed : null);
                })
                .mailboxes()
                .find(name);
    }

    /** For the sweeper. The services are those that had messages before this call. */
    void sweep(Set<Integer> servicesWithMessages) {
        Collection<Mailbox> all = engine.catalogs().current().mailboxes().all();
        if (all.stream().anyMatch(mailbox -> mailbox.holders().contains(node))) {
            renew();
        }
        if (Math.abs(engine.now() - checkedAt) >= RENEW_MILLIS) {
            checkedAt = engine.now();
            all.stream()
                    .filter(mailbox -> !withLiveHolders(mailbox).equals(mailbox))
                    .forEach(mailbox -> change(mailbox.name(), same -> same));
            engine.store().views().notes(Note.Kind.LEASE, null, Budget.of(PURGED_AT_ONCE)).stream()
                    .map(Note::id)
                    .filter(holder -> !isAlive(holder))
                    .forEach(holder -> lease(holder, null));
        }
        for (int service : servicesWithMessages) {
            if (service >= Mailbox.FIRST_ID
                    && !engine.catalogs().current().exists(service)
                    && !engine.catalogs().latest().exists(service)) {
                int purged = engine.runAlone(statements -> statements.purge(service, PURGED_AT_ONCE));
                LOG.debug("{} messages of a mailbox that has gone are removed.", purged);
            }
        }
    }

    private static boolean isWanted(Mailbox mailbox) {
        return mailbox.durable() || !mailbox.holders().isEmpty();
    }

    private Mailbox withLiveHolders(Mailbox mailbox) {
        return mailbox.withHolders(
                mailbox.holders().stream().filter(this::isAlive).collect(Collectors.toSet()));
    }

    private boolean isAlive(UUID holder) {
        return holder.equals(node)
                || (engine.store().servesSeveralNodes()
                        && engine.runAlone(statements -> statements.notes().get(Note.Kind.LEASE, holder))
                                .map(lease -> new Fields(lease).number() > engine.now())
                                .orElse(false));
    }

    private void renew() {
        long now = engine.now();
        if (engine.store().servesSeveralNodes() && Math.abs(now - renewedAt) >= RENEW_MILLIS) {
            lease(node, Fields.encode(new byte[0], now + LEASE_MILLIS));
            renewedAt = now;
        }
    }

    private void lease(UUID holder, @Nullable Content until) {
        engine.runAlone(statements -> {
            statements.notes().set(Note.Kind.LEASE, holder, until);
            return holder;
        });
    }
}
