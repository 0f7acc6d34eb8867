package dev.parley.it.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.server.Build;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What parley.rar and parley-cli.jar hold. */
class ArchiveContentsIT {
    private static final long MOST_BYTES = 19_000_000;
    private static final String SQLITE = "META-INF/parley/sqlite-jdbc.zip";
    private static final String NATIVES = "org/sqlite/native/";

    @TempDir
    static Path directory;

    private static Path provider;

    @BeforeAll
    static void unpack() throws IOException {
        provider = Jars.extract(Build.rar(), "parley-provider.jar", directory);
    }

    @Test
    void neitherGrowsUnnoticed() throws IOException {
        assertThat(Files.size(Build.rar())).isLessThan(MOST_BYTES);
        assertThat(Files.size(Build.commandLine())).isLessThan(MOST_BYTES);
    }

    @Test
    void theAdapterShowsAnApplicationNoClassOrServiceOfALibrary() throws IOException {
        List<String> files = Jars.files(provider);

        assertThat(files).filteredOn(file -> file.endsWith(".class")).allMatch(file -> file.startsWith("dev/parley/"));
        assertThat(files)
                .filteredOn(file -> file.startsWith("META-INF/services/"))
                .filteredOn(file -> !file.startsWith("META-INF/services/dev.parley."))
                .singleElement()
                .satisfies(file -> assertThat(Jars.extract(provider, file, directory))
                        .hasContent("dev.parley.adapter.cdi.ParleyBeans\ndev.parley.adapter.cdi.TelemetryExtension\n"
                                + "dev.parley.adapter.cdi.ExporterVertxExtension"));
    }

    /** An application may bring its own Proton, which must not find a resource of this one. */
    @Test
    void theAdapterHasNoFileUnderProtonsOwnName() throws IOException {
        assertThat(Jars.files(provider))
                .contains("dev/parley/shaded/qpid/proton/engine/Transport.class")
                .noneMatch(file -> file.contains("org/apache/qpid") || file.contains("org.apache.qpid"));
    }

    @Test
    void bothHaveSqliteForEverySupportedPlatform() throws IOException {
        for (Path archive : List.of(Jars.extract(provider, SQLITE, directory), Build.commandLine())) {
            assertThat(Jars.files(archive))
                    .filteredOn(file -> file.startsWith(NATIVES))
                    .map(file -> file.substring(NATIVES.length(), file.lastIndexOf('/')))
                    .containsExactlyInAnyOrder(
                            "Linux/x86_64",
                            "Linux/aarch64",
                            "Linux/ppc64",
                            "Linux/riscv64",
                            "Linux/armv7",
                            "Linux-Musl/x86_64",
                            "Linux-Musl/aarch64",
                            "Mac/x86_64",
                            "Mac/aarch64",
                            "Windows/x86_64",
                            "Windows/aarch64",
                            "FreeBSD/x86_64",
                            "FreeBSD/aarch64");
        }
    }

    /** WildFly 32 warns of a newer one, and then scans all the libraries itself. */
    @Test
    void theIndexOfAnnotationsHasAVersionThatEverySupportedWildFlyReads() throws IOException {
        byte[] index = Files.readAllBytes(Jars.extract(provider, "META-INF/jandex.idx", directory));

        // The version follows a magic number of four bytes.
        assertThat(index[4]).isEqualTo((byte) 11);
    }

    /** The build keeps all of Parley's classes, but a library's only if the entry point or a service leads to them. */
    @Test
    void neitherLacksAClassThatParleysCodeRefersTo() {
        for (Path archive : List.of(provider, Build.commandLine())) {
            assertThat(missingClasses(archive))
                    .as("Missing from %s", archive)
                    .isNotEmpty()
                    .filteredOn(name -> !name.matches("(jakarta|org[.]jspecify)[.].*"))
                    // These are the server's too, and are loaded only if it has their subsystems.
                    .filteredOn(name ->
                            !name.matches("(io[.]opentelemetry|io[.]micrometer|org[.]eclipse[.]microprofile)[.].*"))
                    .isEmpty();
        }
    }

    private static List<String> missingClasses(Path archive) {
        StringWriter report = new StringWriter();
        PrintWriter out = new PrintWriter(report);
        int status = ToolProvider.findFirst("jdeps")
                .orElseThrow()
                .run(out, out, "--missing-deps", "-include", "dev[.]parley[.](?!shaded).*", archive.toString());
        assertThat(status).as("%s", report).isZero();
        return report.toString()
                .lines()
                .filter(line -> line.startsWith(" "))
                .map(line -> line.strip().split("\\s+", 4)[2])
                .distinct()
                .toList();
    }
}
