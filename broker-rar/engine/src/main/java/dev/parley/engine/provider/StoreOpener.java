package dev.parley.engine.provider;

import dev.parley.engine.store.Store;
import org.jspecify.annotations.Nullable;

/** Opens one store on a database that may be down at first. */
public interface StoreOpener {

    /** An open store. {@code shared} is null unless it works on the application's datasource. */
    record Opened(Store store, @Nullable SharedDatasource shared) {}

    /** Can be called again for as long as it throws {@link StoreUnreachableException}. */
    Opened open();

    /** Releases the connections if no store was opened. An open store releases them itself, when it closes. */
    void abandon();
}
