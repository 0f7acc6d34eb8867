package dev.parley.sqlite.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.sqlite.connection.Faults;
import dev.parley.sqlite.connection.FreeSpace;
import dev.parley.sqlite.connection.LogLimit;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.statement.Tallies;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Creates a new store, and checks that an existing file is one that this version can read. */
public final class Schema {

    static final int FORMAT = Migration.ALL.size() + 1;

    public static final String FILE = "parley.db";

    /** "PRLY" in the file's header. */
    private static final int APPLICATION_ID = 0x50524C59;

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
        sql.execute("PRAGMA journal_size_limit = " + LogLimit.BYTES);
    }

    /** Creates the tables in a draft file, which the caller syncs. */
    public static void create(Sql sql) throws SQLException {
        FreeSpace.enable(sql);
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
                            destination -> "its broker has been moved to " + destination
                                    + ". Set parley.store to that. To go back to how it was then, give this file to parley-cli restore");
        }
        if (refusal.isPresent()) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION, "The store %s cannot be used: %s.".formatted(file, refusal.get()));
        }
    }

    /** What is missing from a database of Parley's, if anything. */
    public static Optional<String> loss(Sql sql) throws SQLException {
        List<String> present = sql.list(row -> row.getString(1), "SELECT type || ' ' || name FROM sqlite_schema");
        Stream<String> expected = format(sql) == 1
                ? Stream.concat(
                        namesIn(Stream.concat(statementsOf("tables-1.sql").stream(), Tallies.triggers())),
                        Format2Migration.REPLACED.stream())
                : namesIn(definitions());
        Optional<String> missing =
                expected.filter(object -> !present.contains(object)).findFirst();
        if (missing.isPresent()) {
            return Optional.of("it lacks the " + missing.get());
        }
        int brokers = sql.number("SELECT count(*) FROM broker");
        return brokers == 1
                ? Optional.empty()
                : Optional.of("its broker table has " + brokers + " rows instead of one");
    }

    /** The statements of an SQL file beside this class, without its comments. */
    static List<String> statementsOf(String file) {
        try (InputStream in = requireNonNull(Schema.class.getResourceAsStream(file), file)) {
            String text = new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("--"))
                    .collect(Collectors.joining("\n"));
            return List.of((text + "\n").split(";\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<String> definitions() {
        return Stream.of(
                        statementsOf("tables-1.sql").stream(),
                        statementsOf("tables-2.sql").stream(),
                        Tallies.triggers())
                .flatMap(some -> some);
    }

    private static Stream<String> namesIn(Stream<String> statements) {
        return statements
                .flatMap(statement -> CREATED.matcher(statement).results())
                .map(created -> created.group(1).toLowerCase(Locale.ROOT) + " " + created.group(2));
    }
}
