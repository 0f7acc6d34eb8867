package dev.parley.sqlite;

import dev.parley.BrokerException;
import java.nio.file.Path;

/** Puts SQLite's failures into the broker's words. */
final class Faults {

    private Faults() {}

    static BrokerException failed(Path file, Exception cause) {
        return new BrokerException(
                BrokerException.STORE_FAILED,
                "The store %s failed: %s. Check the disk's free space and health.".formatted(file, cause.getMessage()),
                cause);
    }

    static BrokerException outcomeUnknown(Path file, Exception cause) {
        return new BrokerException(
                BrokerException.OUTCOME_UNKNOWN,
                ("The store %s failed while committing: %s. The transaction may yet turn out to be committed after a"
                                + " restart, so check before repeating it.")
                        .formatted(file, cause.getMessage()),
                cause);
    }

    static BrokerException closed(Path file) {
        return new BrokerException(BrokerException.STORE_FAILED, "The store " + file + " has been closed.");
    }
}
