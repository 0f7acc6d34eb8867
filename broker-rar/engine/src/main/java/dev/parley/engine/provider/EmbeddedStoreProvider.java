package dev.parley.engine.provider;

import dev.parley.engine.store.Store;
import dev.parley.engine.upgrade.StoreMigration;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;

/** The store that keeps a broker in a directory. */
public interface EmbeddedStoreProvider {

    /**
     * An open store that is about to be copied to a database.
     *
     * @param markMovedTo records where the broker has gone, after which the directory refuses to open
     */
    record CopySource(Store store, Consumer<String> markMovedTo) {}

    /** False only if it is certain that the directory holds no store. */
    boolean isIn(Path directory);

    /** Opens the store, creating or migrating it if need be. */
    Store open(Path directory);

    /** As {@link #open}. The caller closes the store. */
    CopySource openForCopy(Path directory);

    /** For a directory that holds a store. */
    StoreMigration migration(Path directory);

    /** Puts a backup into a directory that has no store, and returns the broker's id. */
    UUID restore(Path backup, Path directory);
}
