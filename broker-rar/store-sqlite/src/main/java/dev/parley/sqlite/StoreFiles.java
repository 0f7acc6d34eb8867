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

/** Tells a directory that never had a store from one whose store is damaged. The caller holds the directory's lock. */
final class StoreFiles {

    /** Outlives the database, to show that there was one. */
    private static final String WITNESS = "parley.used";

    /** A larger store would take too long to open, so its pages are checked only as they are read. */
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
        return !Stream.of(file, log, directory.resolve(WITNESS)).allMatch(Files::notExists);
    }

    /** Returns the database, new or checked. One that is refused is left as it was, with its log. */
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
        if (Files.notExists(directory.resolve(WITNESS))) {
            // The database's name must be on disk before the witness's is.
            PrivateFiles.syncNames(directory);
            Files.createFile(directory.resolve(WITNESS), FilePermissions.forFile(directory));
            PrivateFiles.syncNames(directory);
        }
        return file;
    }

    boolean hasLog() {
        return log.toFile().length() > 0;
    }

    // Under another name, so that no crash leaves a database that is empty or half made.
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
        // SQLite would take either for a new database, and delete the log.
        if (Files.notExists(file)) {
            throw damaged("it is missing, though this directory has held a store");
        }
        long size = Files.size(file);
        if (size < SMALLEST_PAGE) {
            throw damaged(size == 0 ? "it is empty" : "it is shorter than one page");
        }
        // A connection that can write would fold the log into the file as it closes. It is needed only to roll
        // back the journal of a crash during the switch to a log.
        try (Sql sql = Files.exists(Path.of(file + "-journal")) ? new Sql(file) : Sql.reading(file)) {
            Schema.check(sql, file);
            if (!hasLog() && size % sql.number("PRAGMA page_size") != 0) {
                throw damaged("it ends in the middle of a page");
            }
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
