package dev.parley.engine.provider;

import dev.parley.BrokerException;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Store;
import dev.parley.engine.table.Tables;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Moves a stopped broker from the embedded store to a database, whole or not at all. The source is marked as moved, so
 * that the two copies can never both run.
 */
public final class BrokerCopy {
    private BrokerCopy() {}

    /** Returns the broker's id, which stays the same. */
    public static UUID move(Path from, StoreLocation.Url to, Consumer<String> progress) {
        if (!StoreProviders.embedded().isIn(from)) {
            throw refusal("%s holds no store. Give the directory that has parley.db.".formatted(from));
        }
        EmbeddedStoreProvider.CopySource opened = StoreProviders.embedded().openForCopy(from);
        try (Store source = opened.store()) {
            int inDoubt = source.preparedBranches().size();
            if (inDoubt > 0) {
                throw refusal(
                        "The store %s has %d prepared transactions, which only it can finish. Start its server until recovery has finished them, or see parley-cli diagnose."
                                .formatted(from, inDoubt));
            }
            if (!source.views().rows(Tables.FORCED_BRANCH, null, Budget.of(1)).isEmpty()) {
                throw refusal(
                        "The store %s has a forced branch that its transaction manager has yet to hear of. Start its server until recovery has run, or see parley-cli diagnose."
                                .formatted(from));
            }
            StoreProviders.database().copy(opened, to, progress);
            return source.brokerId();
        }
    }

    private static BrokerException refusal(String message) {
        return new BrokerException(BrokerException.CONFIGURATION, message);
    }
}
