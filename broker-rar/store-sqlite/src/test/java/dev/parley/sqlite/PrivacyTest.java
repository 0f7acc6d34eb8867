package dev.parley.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.sql.CatalogProjection;
import dev.parley.engine.store.Alert;
import dev.parley.engine.store.StoredCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class PrivacyTest {

    private static final List<String> OPEN_STORE =
            List.of("parley.db", "parley.db-shm", "parley.db-wal", "parley.lock", "parley.used");

    @TempDir
    Path scratch;

    @Test
    void aNewStoreItsBackupAndARestoredOneAreForTheirOwnerAlone() throws IOException {
        try (SqliteStore store = written(scratch.resolve("deep/new"))) {
            assertPrivate(scratch.resolve("deep/new"));
            store.backUp(scratch.resolve("backup"));
        }
        assertThat(mode(scratch.resolve("backup"))).isEqualTo("rw-------");

        setMode(scratch.resolve("backup"), "rw-r--r--");
        Backups.restore(scratch.resolve("backup"), scratch.resolve("restored"));

        assertThat(mode(scratch.resolve("restored"))).isEqualTo("rwx------");
        assertThat(mode(scratch.resolve("restored/parley.db"))).isEqualTo("rw-------");
    }

    @Test
    void anOlderStoreBecomesPrivateWithTheLogThatACrashLeft() throws IOException {
        Path older = Files.createDirectory(scratch.resolve("older"));
        try (SqliteStore running = written(scratch.resolve("running"))) {
            for (String file : OPEN_STORE) {
                setMode(Files.copy(scratch.resolve("running").resolve(file), older.resolve(file)), "rw-r--r--");
            }
        }
        setMode(older, "rwxr-xr-x");

        try (SqliteStore store = SqliteStore.open(older)) {
            assertPrivate(older);
            assertThat(store.catalog().text()).isEqualTo("secret");
            assertThat(store.alerts()).isEmpty();
        }
    }

    @Test
    void aDirectoryThatHoldsOtherFilesKeepsItsPermissionsAndSoDoThey() throws IOException {
        setMode(scratch, "rwxr-xr-x");
        setMode(Files.createFile(scratch.resolve("notes.txt")), "rw-r--r--");

        try (SqliteStore store = written(scratch)) {
            assertThat(mode(scratch)).isEqualTo("rwxr-xr-x");
            assertThat(mode(scratch.resolve("notes.txt"))).isEqualTo("rw-r--r--");
            for (String file : OPEN_STORE) {
                assertThat(mode(scratch.resolve(file))).as(file).isEqualTo("rw-------");
            }
        }
    }

    @Test
    void aDatabaseThatStaysReadableIsReported() throws IOException {
        written(scratch.resolve("elsewhere")).close();
        setMode(scratch.resolve("elsewhere"), "rwxr-xr-x");
        setMode(scratch.resolve("elsewhere/parley.db"), "rw-r--r--");
        Path linking = Files.createDirectory(scratch.resolve("linking"));
        Files.createSymbolicLink(linking.resolve("parley.db"), scratch.resolve("elsewhere/parley.db"));

        try (SqliteStore store = SqliteStore.open(linking)) {
            assertThat(store.alerts()).extracting(Alert::kind).containsExactly(Alert.Kind.STORE_UNSAFE);
        }
    }

    private static SqliteStore written(Path directory) {
        SqliteStore store = SqliteStore.open(directory);
        store.replaceCatalog(new StoredCatalog(1, "secret"), () -> CatalogProjection.EMPTY);
        return store;
    }

    private static void assertPrivate(Path directory) throws IOException {
        assertThat(mode(directory)).isEqualTo("rwx------");
        try (Stream<Path> files = Files.list(directory)) {
            assertThat(files.map(file -> file.getFileName().toString()))
                    .containsExactlyInAnyOrderElementsOf(OPEN_STORE);
        }
        for (String file : OPEN_STORE) {
            assertThat(mode(directory.resolve(file))).as(file).isEqualTo("rw-------");
        }
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    private static void setMode(Path path, String mode) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
    }
}
