package dev.parley.sqlite;

import dev.parley.BrokerException;
import dev.parley.engine.vault.PrivateFiles;
import dev.parley.sqlite.connection.Faults;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.file.Disk;
import dev.parley.sqlite.file.FilePermissions;
import dev.parley.sqlite.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Distinguishes a directory that never had a store from one whose store is damaged. The caller holds the directory's
 * lock.
 */
final class StoreFiles {

    /** An empty file that shows that there was a database, even after that is lost. */
    private static final String USED_MARKER = "parley.used";

    /**
     * The largest store that is checked whole at start. A larger one would take too long, so its pages are checked only
     * as they are read.
     */
    private static final long CHECKED_WHOLE = 64 << 20;

    private static final int SMALLEST_PAGE = 512;

    private final Path directory;
    private final Path file;
    private final Path log;

    StoreFiles(Path directory) {
        this.directory = directory;
        file = directory.resolve(Schema.FILE);
        log = directory.resolve(Schema.FILE + "-wal");
    }

    /** False only if it is certain that there never was a store. */
    boolean wereUsed() {
        return !Stream.of(file, log, directory.resolve(USED_MARKER)).allMatch(Files::notExists);
    }

    /**
     * Creates or checks the database, and returns its path. A database that is refused is left unchanged, with its log.
     */
    Path ready() throws IOException, SQLException {
        if (wereUsed()) {
            check();
        } else {
            create();
        }
        if (hasLog()) {
            // A process that died between a write and its sync has left a commit that can be read but is not on disk.
            Disk.sync(log);
        }
        if (Files.notExists(directory.resolve(USED_MARKER))) {
            // The database's name must be on disk before the marker's is.
            PrivateFiles.syncNames(directory);
            Files.createFile(directory.resolve(USED_MARKER), FilePermissions.forFile(directory));
            PrivateFiles.syncNames(directory);
        }
        return file;
    }

    boolean hasLog() {
        return log.toFile().length() > 0;
    }

    // Creates the database under another name first, so that no crash leaves one that is empty or half made.
    private void create() throws IOException, SQLException {
        Path draft = directory.resolve(Schema.FILE + ".new");
        Files.deleteIfExists(draft);
        Files.createFile(draft, FilePermissions.forFile(draft));
        try (Sql sql = new Sql(draft)) {
            Schema.create(sql);
        }
        Disk.publish(draft, file);
    }

    private void check() throws IOException, SQLException {
        // SQLite would take a missing or tiny file for a new database, and delete the log.
        if (Files.notExists(file)) {
            throw damaged("it is missing, though this directory has held a store");
        }
        long size = Files.size(file);
        if (size < SMALLEST_PAGE) {
            throw damaged(size == 0 ? "it is empty" : "it is shorter than one page");
        }
        // The check is read-only, as a connection that can write would checkpoint the log as it closes. Writing is
        // needed only to roll back a journal, which a crash during the switch to WAL mode leaves.
        try (Sql sql = Files.exists(Path.of(file + "-journal")) ? new Sql(file) : Sql.reading(file)) {
            // This refuses a file that is no database. The last page may be part of the schema, so that is read later.
            sql.number("PRAGMA application_id");
            if (!hasLog() && size % sql.number("PRAGMA page_size") != 0) {
                throw damaged("it ends in the middle of a page");
            }
            Schema.check(sql, file);
            if (size <= CHECKED_WHOLE) {
                Optional<String> finding = sql.finding("quick_check");
                if (finding.isPresent()) {
                    throw damaged(finding.get());
                }
            }
        }
    }

    private BrokerException damaged(String how) {
        return Faults.refusedAsDamaged(file, how, null);
    }
}
