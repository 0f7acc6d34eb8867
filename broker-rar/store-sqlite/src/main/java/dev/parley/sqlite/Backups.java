package dev.parley.sqlite;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.file.DirectoryLock;
import dev.parley.sqlite.file.Disk;
import dev.parley.sqlite.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes and restores backups. A backup is a store's file that is marked as a copy, and it appears whole or not at all. */
public final class Backups {
    private Backups() {}

    /** Puts a backup into a directory that has no store. Returns the broker's id. */
    public static UUID restore(Path backup, Path directory) {
        if (!Files.isRegularFile(backup)) {
            throw refusal("There is no backup file %s. Check the path.".formatted(backup), null);
        }
        Path file = directory.resolve(Schema.FILE);
        try (DirectoryLock lock = DirectoryLock.acquire(Disk.privateDirectory(directory))) {
            if (Files.exists(file) || new StoreFiles(directory).hasLog()) {
                throw refusal(
                        "%s already holds a store, which a restore never replaces. Move that directory away, or restore into another."
                                .formatted(directory),
                        null);
            }
            // Without its log, a running broker's file lacks the latest commits.
            if (Path.of(backup + "-wal").toFile().length() > 0) {
                throw refusal(
                        "%s is the file of a broker that is running or has crashed. Make a backup of it with parley-cli backup."
                                .formatted(backup),
                        null);
            }
            return write(file, true, draft -> {
                try (OutputStream out = Files.newOutputStream(draft)) {
                    Files.copy(backup, out);
                }
            });
        } catch (IOException e) {
            throw refusal(
                    "%s cannot be restored into %s: %s. Check the paths, their permissions and the free space."
                            .formatted(backup, directory, e),
                    e);
        } catch (SQLException e) {
            throw refusal(
                    "%s is no sound backup of a Parley store: %s. Use another.".formatted(backup, e.getMessage()), e);
        }
    }

    /** Copies one snapshot, on a connection of its own, so no transaction waits. */
    static void make(Path store, Path backup) {
        if (Files.exists(backup, LinkOption.NOFOLLOW_LINKS)) {
            throw refusal(
                    "%s exists, and a backup never replaces anything. Give a new file's name.".formatted(backup), null);
        }
        try (Sql sql = Sql.reading(store)) {
            write(
                    backup,
                    false,
                    draft -> sql.update("VACUUM INTO ?", "file:" + draft.toUri().getRawPath()));
        } catch (IOException | SQLException e) {
            throw refusal(
                    "The backup %s cannot be written: %s. Check that its directory exists, that the broker's user can write there, and the free space."
                            .formatted(backup, e),
                    e);
        }
    }

    private interface Filling {
        void fill(Path emptyFile) throws IOException, SQLException;
    }

    private static UUID write(Path target, boolean verify, Filling filling) throws IOException, SQLException {
        Path directory = requireNonNull(target.toAbsolutePath().getParent());
        // Only its owner can read a temporary file.
        Path draft = Files.createTempFile(directory, ".parley", ".partial");
        try {
            filling.fill(draft);
            UUID broker = markAsCopy(draft, verify);
            Disk.publish(draft, target);
            return broker;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static UUID markAsCopy(Path file, boolean verify) throws SQLException {
        try (Sql sql = new Sql(file)) {
            Optional<String> flaw = Schema.flaw(sql);
            if (flaw.isEmpty() && verify) {
                flaw = sql.finding("integrity_check");
            }
            if (flaw.isEmpty()) {
                flaw = Schema.loss(sql);
            }
            if (flaw.isPresent()) {
                throw new SQLException(flaw.get());
            }
            sql.update("UPDATE broker SET restored = 1, moved_to = NULL");
            return sql.first(row -> Sql.uuid(row, 1), "SELECT id FROM broker").orElseThrow();
        }
    }

    private static BrokerException refusal(String message, @Nullable Exception cause) {
        return new BrokerException(BrokerException.CONFIGURATION, message, cause);
    }
}
