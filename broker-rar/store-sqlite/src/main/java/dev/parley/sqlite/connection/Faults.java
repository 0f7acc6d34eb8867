package dev.parley.sqlite.connection;

import dev.parley.BrokerException;
import dev.parley.engine.model.OutOfMemory;
import java.nio.file.Path;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Translates SQLite's failures into the broker's exceptions. */
public final class Faults {

    private static final int SQLITE_CORRUPT = 11;
    private static final int SQLITE_FULL = 13;
    private static final int SQLITE_NOTADB = 26;
    private static final String DRIVER_OUT_OF_MEMORY = "Out of memory";
    private static final String RESTORE =
            "Keep its directory as it is, and restore a backup into another with parley-cli restore.";

    private Faults() {}

    public static boolean isFull(Throwable failure) {
        return has(failure, SQLITE_FULL);
    }

    /** For damage that Parley finds in a record which SQLite has read without an error. */
    public static SQLException damage(String what, @Nullable Exception cause) {
        return new SQLException(what, null, SQLITE_CORRUPT, cause);
    }

    public static BrokerException refusedAsDamaged(Path file, String how, @Nullable Exception cause) {
        return new BrokerException(
                BrokerException.CONFIGURATION,
                "The store %s is damaged: %s. Nothing was changed. %s To start with no messages, give an empty directory."
                        .formatted(file, how, RESTORE),
                cause);
    }

    public static BrokerException notOpened(Path file, SQLException cause) {
        return isDamage(cause)
                ? refusedAsDamaged(file, String.valueOf(cause.getMessage()), cause)
                : new BrokerException(
                        BrokerException.CONFIGURATION,
                        "The store %s cannot be opened: %s. Check its permissions, and the disk's free space and health."
                                .formatted(file, cause.getMessage()),
                        cause);
    }

    static BrokerException failed(Path file, Exception cause) {
        if (OutOfMemory.isBehind(cause)) {
            return OutOfMemory.inStore("the store " + file, cause);
        }
        // The driver swallows the JVM's error when it cannot allocate a column's value.
        if (has(cause, 0) && DRIVER_OUT_OF_MEMORY.equals(cause.getMessage())) {
            return OutOfMemory.inStore(
                    "the store " + file, new OutOfMemoryError(DRIVER_OUT_OF_MEMORY).initCause(cause));
        }
        return new BrokerException(
                BrokerException.STORE_FAILED,
                isDamage(cause)
                        ? "The store %s is damaged: %s. Stop the broker. %s"
                                .formatted(file, cause.getMessage(), RESTORE)
                        : "The store %s failed: %s. Check the disk's free space and health."
                                .formatted(file, cause.getMessage()),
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

    private static boolean isDamage(Throwable failure) {
        return has(failure, SQLITE_CORRUPT) || has(failure, SQLITE_NOTADB);
    }

    private static boolean has(Throwable failure, int code) {
        return failure instanceof SQLException sqlite && sqlite.getErrorCode() == code;
    }
}
