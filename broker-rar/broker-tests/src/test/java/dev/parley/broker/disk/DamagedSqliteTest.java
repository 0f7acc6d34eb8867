package dev.parley.broker.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.broker.upgrade.FixtureContents;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.sql.CatalogProjection;
import dev.parley.engine.store.StoredCatalog;
import dev.parley.runtime.Parley;
import dev.parley.sqlite.Backups;
import dev.parley.sqlite.SqliteStore;
import dev.parley.testing.fixture.NetworkedBroker;
import dev.parley.testing.fixture.StoredFormat;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged store is refused by name, with the remedy, and is neither made anew nor changed. */
@Timeout(120)
class DamagedSqliteTest {

    private static final int PAGE = 4096;

    @TempDir
    Path scratch;

    private Path store;
    private Path file;

    static Stream<Arguments> damageToTheFile() {
        return Stream.of(
                damage("emptied", "is damaged: it is empty", file -> Files.write(file, new byte[0])),
                damage("deleted", "is damaged: it is missing", Files::delete),
                damage("a garbage header", "not a database", file -> overwrite(file, 0, 100)),
                damage("cut to one byte", "is damaged", file -> truncate(file, 1)),
                damage(
                        "cut to half its pages",
                        "is damaged",
                        file -> truncate(file, Files.size(file) / PAGE / 2 * PAGE)),
                damage("cut within its last page", "middle of a page", file -> truncate(file, Files.size(file) - 100)),
                damage("a garbage page", "is damaged", file -> overwrite(file, rootOf(file, "message_key"), PAGE)),
                damage("a table dropped", "lacks the table set_aside", "DROP TABLE set_aside"),
                damage("an index dropped", "lacks the index message_key", "DROP INDEX message_key"),
                damage("a trigger dropped", "lacks the trigger message_added", "DROP TRIGGER message_added"),
                damage("no broker", "broker table has 0 rows", "DELETE FROM broker"),
                damage(
                        "a garbage branch",
                        "prepared branch 7:0a0b:01 is damaged",
                        "UPDATE branch SET work = substr(work, 1, 99)"),
                damage("a garbage catalog", "catalog is damaged", "UPDATE broker SET catalog = 'nonsense'"),
                damage("an empty catalog", "catalog is damaged", "UPDATE broker SET catalog = ''"));
    }

    static void copyAsACrashLeavesIt(Path running, Path copy) throws IOException {
        Files.createDirectories(copy);
        for (String name : List.of("parley.db", "parley.db-wal")) {
            Files.copy(running.resolve(name), copy.resolve(name));
        }
    }

    @BeforeEach
    void useAStore() throws IOException {
        store = Files.createDirectory(scratch.resolve("store")).toRealPath();
        file = Files.write(store.resolve("parley.db"), StoredFormat.SQLITE.read("1", StoredFormat.SQLITE.shop));
        SqliteStore.open(store).close();
    }

    @ParameterizedTest
    @MethodSource("damageToTheFile")
    void damageIsRefusedAtEveryStart(ThrowingConsumer<Path> damage, String words) throws Exception {
        damage.accept(file);

        assertRefusedUntouched(store, words, "estore", "backup");
    }

    @Test
    void anotherProgramsDatabaseIsRefusedEvenIfItHasNoTable() throws Exception {
        Files.delete(file);
        execute(file, "PRAGMA user_version = 1");

        assertRefusedUntouched(store, "not Parley's", "another directory");
    }

    @ParameterizedTest
    @ValueSource(strings = {"emptied", "deleted", "a garbage page"})
    void theLogThatACrashLeftIsKeptBesideADamagedFile(String damage) throws Exception {
        Path crashed = scratch.resolve("crashed");
        long page = rootOf(file, "message_key");
        try (SqliteStore running = SqliteStore.open(store)) {
            running.replaceCatalog(
                    new StoredCatalog(
                            running.catalog().version() + 1, running.catalog().text()),
                    () -> CatalogProjection.EMPTY);
            copyAsACrashLeavesIt(store, crashed);
        }
        Path copy = crashed.resolve("parley.db");
        switch (damage) {
            case "emptied" -> truncate(copy, 0);
            case "deleted" -> Files.delete(copy);
            default -> overwrite(copy, page, PAGE);
        }

        assertThat(crashed.resolve("parley.db-wal")).isNotEmptyFile();
        assertRefusedUntouched(crashed, "is damaged");
    }

    @Test
    void damageThatIsMetLaterFailsWhatNeedsThePageAndSaysWhy() throws Exception {
        // This page is not written at start. A copy of it in the log would hide the damage.
        long page = rootOf(file, "message_key");
        try (NetworkedBroker node = new NetworkedBroker(new StoreLocation.Directory(store), scratch, Duration.ZERO)) {
            overwrite(file, page, PAGE);
            // A commit makes every connection drop the pages that it has cached.
            node.run("CREATE QUEUE Later");

            assertThatThrownBy(() -> node.session.receive("ServerQueue").first())
                    .hasFieldOrPropertyWithValue("errorNumber", BrokerException.STORE_FAILED)
                    .hasMessageContainingAll(file + " is damaged", "parley-cli restore");
        }
        assertRefusedUntouched(store, "is damaged");
    }

    @Test
    void aBackupCanTakeThePlaceOfALostFile() throws Exception {
        Path backup = scratch.resolve("backup");
        UUID broker;
        try (SqliteStore running = SqliteStore.open(store)) {
            broker = running.brokerId();
            running.backUp(backup);
        }
        execute(file, "DROP TABLE set_aside");
        assertRefusedUntouched(store, "is damaged");
        assertThatThrownBy(() -> Backups.restore(file, scratch.resolve("new")))
                .hasMessageContaining("lacks the table set_aside");
        Files.delete(file);

        Backups.restore(backup, store);

        try (SqliteStore restored = SqliteStore.open(store)) {
            assertThat(restored.brokerId()).isEqualTo(broker);
        }
    }

    @Test
    void whatACrashLeftOfAFirstStartIsNoDamage() throws IOException {
        Path fresh = Files.createDirectory(scratch.resolve("fresh"));
        Files.createFile(fresh.resolve("parley.lock"));
        Files.write(fresh.resolve("parley.db.new"), Arrays.copyOf(Files.readAllBytes(file), 3 * PAGE));

        try (SqliteStore created = SqliteStore.open(fresh)) {
            assertThat(created.catalog().version()).isZero();
        }
        assertThat(fresh.toFile().list()).containsExactlyInAnyOrder("parley.db", "parley.lock", "parley.used");
    }

    /** A new or restored file has such a journal for a moment, as it is switched to a write-ahead log. */
    @Test
    void aRollbackJournalThatACrashLeftIsNoDamage() throws Exception {
        Path crashed = Files.createDirectory(scratch.resolve("crashed"));
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement sql = connection.createStatement()) {
            // With so small a cache, the change reaches the file before its commit.
            sql.executeUpdate(
                    "PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN; DELETE FROM branch; UPDATE chunk SET bytes = zeroblob(300000)");
            for (String name : List.of("parley.db", "parley.db-journal")) {
                Files.copy(store.resolve(name), crashed.resolve(name));
            }
        }

        try (SqliteStore recovered = SqliteStore.open(crashed)) {
            assertThat(recovered.preparedBranches()).containsExactly(FixtureContents.PREPARED);
        }
    }

    /** The digests of the files that hold data. The lock and shared-memory files, and an empty log, hold none. */
    private static Map<String, String> data(Path directory) throws Exception {
        Map<String, String> digests = new TreeMap<>();
        for (String name : List.of("parley.db", "parley.db-wal")) {
            Path path = directory.resolve(name);
            if (name.endsWith("wal") ? path.toFile().length() > 0 : Files.exists(path)) {
                digests.put(
                        name,
                        HexFormat.of()
                                .formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(path))));
            }
        }
        return digests;
    }

    private static void assertRefusedUntouched(Path directory, String... words) throws Exception {
        Map<String, String> before = data(directory);
        for (int start = 0; start < 2; start++) {
            assertThatThrownBy(() -> Parley.open(directory).close())
                    .isInstanceOf(BrokerException.class)
                    .hasMessageContainingAll(words);
        }
        assertThat(data(directory)).isEqualTo(before);
    }

    private static Arguments damage(String name, String words, ThrowingConsumer<Path> damage) {
        return Arguments.of(Named.of(name, damage), words);
    }

    private static Arguments damage(String name, String words, String statement) {
        return damage(name, words, file -> execute(file, statement));
    }

    private static void execute(Path file, String statement) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement sql = connection.createStatement()) {
            sql.execute(statement);
        }
    }

    /** The offset in the file of the first page of a table or an index. */
    private static long rootOf(Path file, String name) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement sql = connection.createStatement();
                ResultSet row = sql.executeQuery("SELECT rootpage FROM sqlite_schema WHERE name = '" + name + "'")) {
            return (row.getLong(1) - 1) * PAGE;
        }
    }

    private static void overwrite(Path file, long from, int length) throws IOException {
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(from);
            bytes.write("?".repeat(length).getBytes(UTF_8));
        }
    }

    private static void truncate(Path file, long length) throws IOException {
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.setLength(length);
        }
    }
}
