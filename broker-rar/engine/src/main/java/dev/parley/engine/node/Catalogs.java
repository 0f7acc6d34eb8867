package dev.parley.engine.node;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.format.CatalogFormat;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoredCatalog;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The current catalog, and the one way to change it. Thread-safe. */
public final class Catalogs {

    private final Store store;
    private final Signals signals;
    private volatile Catalog cached;

    public Catalogs(Store store, Signals signals) {
        this.store = store;
        this.signals = signals;
        cached = parse(store.catalog());
    }

    /** The newest catalog that the store has seen. Costs no I/O. */
    public Catalog current() {
        Catalog known = cached;
        return store.catalog().version() == known.version() ? known : reload();
    }

    /** The catalog as it is stored now. */
    public Catalog latest() {
        store.refreshCatalog();
        return current();
    }

    /** Stores what {@code edit} makes of the definitions. It is called again if another change gets in first. */
    public Catalog change(UnaryOperator<Definitions> edit) {
        store.refreshCatalog();
        while (true) {
            Catalog before = current();
            Definitions after = edit.apply(before.definitions());
            if (after.equals(before.definitions())
                    || store.replaceCatalog(new StoredCatalog(before.version() + 1, CatalogFormat.write(after)))) {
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

    /** The broker instance that dialogs name. Unlike the store's id, it changes with NEW_BROKER. */
    public UUID instance(Catalog catalog) {
        return requireNonNullElse(catalog.options().instance(), store.brokerId());
    }

    public Router router(Catalog catalog, long now) {
        return new Router(catalog, instance(catalog), now);
    }

    private Catalog reload() {
        Catalog loaded;
        synchronized (this) {
            StoredCatalog stored = store.catalog();
            if (stored.version() == cached.version()) {
                return cached;
            }
            loaded = parse(stored);
            cached = loaded;
        }
        signals.changed();
        return loaded;
    }

    private static Catalog parse(StoredCatalog stored) {
        return new Catalog(
                stored.version(), stored.version() == 0 ? Definitions.BUILT_IN : CatalogFormat.read(stored.text()));
    }
}
