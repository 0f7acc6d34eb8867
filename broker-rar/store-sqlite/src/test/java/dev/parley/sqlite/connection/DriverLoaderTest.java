package dev.parley.sqlite.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.JDBC;

/** Each case needs a JVM of its own, as the native library is loaded once. */
class DriverLoaderTest {

    @TempDir
    Path directory;

    @Test
    void anUnusableTemporaryDirectoryIsNamedInPlainJava() throws Exception {
        assertTemporaryDirectoryIsBlamed();
    }

    @Test
    void anUnusableTemporaryDirectoryIsNamedWithTheAdaptersHiddenDriver() throws Exception {
        Files.copy(
                Path.of(JDBC.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()),
                Files.createDirectories(directory.resolve("META-INF/parley")).resolve("sqlite-jdbc.zip"));

        assertTemporaryDirectoryIsBlamed();
    }

    @Test
    void aPlatformWithNoLibraryIsNamed() throws Exception {
        assertThat(refusalWith("-Dorg.sqlite.osinfo.architecture=vax"))
                .contains("has no native library of SQLite for ", "/vax", "org.sqlite.lib.path")
                .doesNotContain("tmpdir");
    }

    private void assertTemporaryDirectoryIsBlamed() throws Exception {
        Path missing = directory.resolve("missing");
        assertThat(refusalWith("-Djava.io.tmpdir=" + missing))
                .startsWith("SQLite's native library cannot be loaded from the temporary directory " + missing)
                .contains("noexec", "org.sqlite.tmpdir");
    }

    private String refusalWith(String property) throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        property,
                        "-cp",
                        directory + File.pathSeparator + System.getProperty("java.class.path"),
                        Connect.class.getName(),
                        directory.resolve("parley.db").toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.lines().reduce("", (earlier, last) -> last);
    }

    static final class Connect {
        private Connect() {}

        public static void main(String[] arguments) throws SQLException {
            try {
                SqliteDriver.connect(Path.of(arguments[0]), false).close();
            } catch (BrokerException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
