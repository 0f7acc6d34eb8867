package dev.parley.admin.backup;

import dev.parley.BrokerException;
import dev.parley.engine.model.Note;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.store.Budget;
import dev.parley.postgres.PostgresStore;
import dev.parley.postgres.connection.Connections;
import dev.parley.postgres.connection.OwnConnections;
import dev.parley.postgres.script.Schema;
import dev.parley.sqlite.SqliteStore;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;

/** Moves a stopped broker from the embedded store to PostgreSQL, whole or not at all. The two never both run. */
public final class BrokerCopy {
    private BrokerCopy() {}

    /** Returns the broker's id, which stays the same. */
    public static UUID move(Path from, StoreLocation.Url to, Consumer<String> progress) {
        if (!SqliteStore.isIn(from)) {
            throw refusal("%s holds no store. Give the directory that has parley.db.".formatted(from));
        }
        try (SqliteStore source = SqliteStore.open(from)) {
            int inDoubt = source.preparedBranches().size();
            if (inDoubt > 0) {
                throw refusal(
                        "The store %s has %d prepared transactions, which only it can finish. Start its server until recovery has finished them, or see parley-cli diagnose."
                                .formatted(from, inDoubt));
            }
            if (!source.views().notes(Note.Kind.FORCED, null, Budget.of(1)).isEmpty()) {
                throw refusal(
                        "The store %s has a forced branch that its transaction manager has yet to hear of. Start its server until recovery has run, or see parley-cli diagnose."
                                .formatted(from));
            }
            // No engine runs on either store, so nothing changes meanwhile and no thread is needed.
            Connections connections = new OwnConnections(to.login(), 1, false);
            try (PostgresStore target = PostgresStore.opener(connections, new Schema(to.schema()), null, Runnable::run)
                    .get()) {
                target.adopt(source, progress, () -> source.movedTo(target.description()));
            } finally {
                connections.close();
            }
            return source.brokerId();
        }
    }

    private static BrokerException refusal(String message) {
        return new BrokerException(BrokerException.CONFIGURATION, message);
    }
}
