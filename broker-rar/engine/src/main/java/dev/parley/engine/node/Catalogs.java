package dev.parley.engine.node;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.format.CatalogFormat;
import dev.parley.engine.mailbox.MailboxDraft;
import dev.parley.engine.projection.CatalogProjector;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoredCatalog;
import dev.parley.engine.store.StoredMailboxes;
import dev.parley.engine.table.RowChange;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The current catalog, and the one way to change it. Thread-safe. */
public final class Catalogs {

    /** A catalog, and the stored mailboxes that it shows. */
    private record Loaded(Catalog catalog, StoredMailboxes mailboxes) {}

    private final Store store;
    private final Signals signals;
    private volatile Loaded cached;

    public Catalogs(Store store, Signals signals) {
        this.store = store;
        this.signals = signals;
        cached = withMailboxes(parse(store.catalog()));
    }

    /** The newest catalog that the store has seen. Costs no I/O. */
    public Catalog current() {
        return loaded().catalog();
    }

    /** The catalog as it is stored now. */
    public Catalog latest() {
        store.refreshCatalog();
        return current();
    }

    /** Stores the definitions that {@code edit} returns. It is called again if another change is stored first. */
    public Catalog change(UnaryOperator<Definitions> edit) {
        store.refreshCatalog();
        while (true) {
            Catalog before = current();
            Definitions after = edit.apply(before.definitions());
            if (after.equals(before.definitions())
                    || store.replaceCatalog(
                            new StoredCatalog(before.version() + 1, CatalogFormat.write(after)),
                            () -> CatalogProjector.of(after))) {
                return current();
            }
        }
    }

    /** As {@link #change}, for changes that no script declares. */
    public Catalog edit(Consumer<Draft> edit) {
        return change(definitions -> {
            Draft draft = new Draft(definitions);
            edit.accept(draft);
            return draft.finish(definitions.declared());
        });
    }

    /**
     * Stores the changes that {@code edit} makes to the mailboxes. It is called again if another change is stored
     * first.
     */
    public Catalog editMailboxes(Consumer<MailboxDraft> edit) {
        store.refreshCatalog();
        while (true) {
            Loaded before = loaded();
            MailboxDraft draft = new MailboxDraft(before.catalog().mailboxes());
            edit.accept(draft);
            List<RowChange> changes = draft.changes();
            if (changes.isEmpty() || store.changeMailboxes(before.mailboxes(), changes)) {
                return current();
            }
        }
    }

    /** The broker instance that dialogs name. Unlike the store's id, it changes with NEW_BROKER. */
    public UUID instance(Catalog catalog) {
        return requireNonNullElse(catalog.options().instance(), store.brokerId());
    }

    public Router router(Catalog catalog, long now) {
        return new Router(catalog, instance(catalog), now);
    }

    private Loaded loaded() {
        Loaded known = cached;
        return isCurrent(known) ? known : reload();
    }

    private boolean isCurrent(Loaded known) {
        return store.catalog().version() == known.catalog().version()
                && store.mailboxes().version() == known.mailboxes().version();
    }

    private Loaded reload() {
        Loaded loaded;
        boolean redefined;
        synchronized (this) {
            if (isCurrent(cached)) {
                return cached;
            }
            StoredCatalog stored = store.catalog();
            redefined = stored.version() != cached.catalog().version();
            loaded = withMailboxes(redefined ? parse(stored) : cached.catalog());
            cached = loaded;
        }
        // A mailbox concerns only those who use it, and they are woken by its messages.
        if (redefined) {
            signals.changed();
        }
        return loaded;
    }

    private Loaded withMailboxes(Catalog defined) {
        StoredMailboxes stored = store.mailboxes();
        return new Loaded(defined.with(stored.index()), stored);
    }

    private static Catalog parse(StoredCatalog stored) {
        return new Catalog(stored.version(), CatalogFormat.read(stored));
    }
}
