package dev.parley.sqlite.schema;

import dev.parley.BrokerException;
import dev.parley.sqlite.connection.Faults;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.statement.Tallies;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Creates a new store, and checks that an existing file is one that this version can read. */
public final class Schema {

    static final int FORMAT = Migration.ALL.size() + 1;

    public static final String FILE = "parley.db";

    /** "PRLY" in the file's header. */
    private static final int APPLICATION_ID = 0x50524C59;

    // Work is found through endpoints. One's `oldest` is the id at the head of its queue, or null if that is empty or
    // hidden, so the two indexes that find work have one entry per waiting dialog, whatever its backlog.
    // Once that head has been hidden or overtaken, `earliest` is the lowest id in the queue, until the queue is empty.
    // Service 65535 is that of the stand-ins. A change here needs a Migration for the stores that exist.
    private static final String TABLES = """
            CREATE TABLE broker (
                id BLOB NOT NULL, catalog_version INTEGER NOT NULL, catalog TEXT NOT NULL,
                restored INTEGER NOT NULL, moved_to TEXT) STRICT;
            CREATE TABLE endpoint (
                handle BLOB PRIMARY KEY, far_handle BLOB NOT NULL, conversation BLOB NOT NULL,
                initiator INTEGER NOT NULL, service INTEGER NOT NULL, far_service TEXT NOT NULL,
                contract INTEGER NOT NULL, priority INTEGER NOT NULL, expires_at INTEGER,
                group_id BLOB NOT NULL, state TEXT NOT NULL,
                next_send INTEGER NOT NULL, next_delivery INTEGER NOT NULL, next_receive INTEGER NOT NULL,
                timer_at INTEGER, due_at INTEGER, blocked_at INTEGER, reviewed_for INTEGER NOT NULL, far_broker TEXT,
                encryption INTEGER NOT NULL, oldest INTEGER, earliest INTEGER) STRICT, WITHOUT ROWID;
            CREATE INDEX endpoint_group ON endpoint (group_id);
            CREATE INDEX waiting_by_age ON endpoint (service, priority DESC, oldest, group_id) WHERE oldest IS NOT NULL;
            CREATE INDEX waiting_by_group ON endpoint (service, priority DESC, group_id, oldest) WHERE oldest IS NOT NULL;
            CREATE INDEX waiting_aside ON endpoint (service, earliest) WHERE earliest IS NOT NULL;
            CREATE INDEX endpoint_due ON endpoint (due_at) WHERE due_at IS NOT NULL;
            CREATE INDEX endpoint_blocked ON endpoint (blocked_at) WHERE blocked_at IS NOT NULL;
            CREATE INDEX endpoint_reviewed ON endpoint (reviewed_for, service);
            CREATE INDEX stand_in ON endpoint (far_service) WHERE service = 65535;
            CREATE TABLE note (
                id BLOB NOT NULL, kind TEXT NOT NULL, of_group INTEGER NOT NULL, envelope BLOB NOT NULL, body BLOB NOT NULL,
                UNIQUE (id, kind)) STRICT;
            CREATE INDEX note_kind ON note (kind, id);
            CREATE TABLE message (
                id INTEGER PRIMARY KEY AUTOINCREMENT, handle BLOB NOT NULL, box INTEGER NOT NULL, sequence INTEGER NOT NULL,
                service INTEGER NOT NULL,
                kind TEXT NOT NULL, type TEXT NOT NULL, validation TEXT NOT NULL, enqueued_at INTEGER NOT NULL,
                failures INTEGER NOT NULL DEFAULT 0, failed_at INTEGER NOT NULL DEFAULT 0, size INTEGER NOT NULL,
                large_body INTEGER, failure TEXT, envelope BLOB NOT NULL, body BLOB, deliveries INTEGER NOT NULL DEFAULT 0) STRICT;
            CREATE UNIQUE INDEX message_key ON message (handle, box, sequence);
            CREATE INDEX message_aside ON message (box, service, id, handle) WHERE box != 0;
            CREATE INDEX message_large_body ON message (large_body) WHERE large_body IS NOT NULL;
            CREATE TABLE chunk (body INTEGER NOT NULL, part INTEGER NOT NULL, bytes BLOB NOT NULL, UNIQUE (body, part)) STRICT;
            CREATE TABLE branch (
                id INTEGER PRIMARY KEY, format_id INTEGER NOT NULL, global TEXT NOT NULL, qualifier TEXT NOT NULL,
                prepared_at INTEGER NOT NULL, work BLOB NOT NULL) STRICT
            """;

    private static final Pattern CREATED = Pattern.compile("CREATE (?:UNIQUE )?(\\w+) (\\w+)");

    private Schema() {}

    /** Makes the writer's connection ready. */
    public static void configure(Sql sql) throws SQLException {
        sql.execute("PRAGMA journal_mode = WAL");
        sql.execute("PRAGMA synchronous = FULL");
        // On macOS a plain fsync stops at the drive's cache.
        sql.execute("PRAGMA fullfsync = ON");
        sql.execute("PRAGMA cache_size = -16384");
        sql.execute("PRAGMA wal_autocheckpoint = 4000");
        sql.execute("PRAGMA journal_size_limit = " + Sql.LOG_LIMIT);
    }

    /** Fills a draft, which the caller syncs. */
    public static void create(Sql sql) throws SQLException {
        sql.execute("PRAGMA journal_mode = MEMORY");
        sql.execute("PRAGMA synchronous = OFF");
        sql.execute("BEGIN IMMEDIATE");
        for (String statement : definitions().toList()) {
            sql.execute(statement);
        }
        sql.update("INSERT INTO broker VALUES (?, 0, '', 0, NULL)", UUID.randomUUID());
        sql.execute("PRAGMA application_id = " + APPLICATION_ID);
        sql.execute("PRAGMA user_version = " + FORMAT);
        sql.execute("COMMIT");
    }

    static int format(Sql sql) throws SQLException {
        return sql.number("PRAGMA user_version");
    }

    /** Why this version cannot read a database. */
    public static Optional<String> flaw(Sql sql) throws SQLException {
        if (sql.number("PRAGMA application_id") != APPLICATION_ID) {
            return Optional.of("it is an SQLite database, but not Parley's");
        }
        int format = format(sql);
        return format > FORMAT
                ? Optional.of("it has format %d, and this Parley reads up to format %d".formatted(format, FORMAT))
                : Optional.empty();
    }

    /** Refuses a database that this version cannot or must not use. */
    public static void check(Sql sql, Path file) throws SQLException {
        Optional<String> refusal = flaw(sql)
                .map(flaw -> flaw
                        + ". Use the newer Parley that wrote it, if one did, or set parley.store to another directory");
        if (refusal.isEmpty()) {
            Optional<String> loss = loss(sql);
            if (loss.isPresent()) {
                throw Faults.refusedAsDamaged(file, loss.get(), null);
            }
            refusal = sql.first(row -> row.getString(1), "SELECT moved_to FROM broker WHERE moved_to IS NOT NULL")
                    .map(
                            home -> "its broker has been moved to " + home
                                    + ". Set parley.store to that. To go back to how it was then, give this file to parley-cli restore");
        }
        if (refusal.isPresent()) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION, "The store %s cannot be used: %s.".formatted(file, refusal.get()));
        }
    }

    /** What a database of Parley's has lost. Every format so far has the same names. */
    public static Optional<String> loss(Sql sql) throws SQLException {
        List<String> present = sql.list(row -> row.getString(1), "SELECT type || ' ' || name FROM sqlite_schema");
        Optional<String> missing = definitions()
                .flatMap(statement -> CREATED.matcher(statement).results())
                .map(created -> created.group(1).toLowerCase(Locale.ROOT) + " " + created.group(2))
                .filter(object -> !present.contains(object))
                .findFirst();
        if (missing.isPresent()) {
            return Optional.of("it lacks the " + missing.get());
        }
        int brokers = sql.number("SELECT count(*) FROM broker");
        return brokers == 1
                ? Optional.empty()
                : Optional.of("its broker table has " + brokers + " rows instead of one");
    }

    private static Stream<String> definitions() {
        return Stream.concat(Stream.of(TABLES.split(";\n", -1)), Tallies.definitions());
    }
}
