package dev.parley.it.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.server.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The documented API still has all that the latest release had. At a release, {@code target/api.txt} replaces {@code
 * src/test/api/released.txt}, and {@code breaks.txt} beside it is emptied.
 */
class ApiCompatibilityIT {
    @Test
    void nothingOfTheReleaseHasGoneButTheAnnouncedBreaks(@TempDir Path scratch) throws Exception {
        Set<String> current = ApiSignatures.of(Build.jar("api"), Build.jar("testkit"), Build.rar(), scratch);
        Files.write(Build.target().resolve("api.txt"), current);

        assertThat(lines("released.txt"))
                .isNotEmpty()
                .filteredOn(line -> !current.contains(line))
                .as(
                        "What has gone since the release. Restore it, or list it in src/test/api/breaks.txt and the changelog")
                .containsExactlyInAnyOrderElementsOf(lines("breaks.txt"));
    }

    private static List<String> lines(String file) throws IOException {
        return Files.readAllLines(Path.of("src/test/api", file)).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
    }
}
