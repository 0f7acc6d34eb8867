package dev.parley.galleon;

import java.nio.file.Path;
import java.util.Objects;

/** What the Maven build has made, and what it tells the tests. */
final class Build {
    static final Path PACK = Path.of("target/parley-galleon-pack.zip");
    static final Path PROJECT = Path.of("src/test/project");

    /** For the profile {@code galleon}. */
    static final Path WORK = Path.of("target/galleon").toAbsolutePath();

    private Build() {}

    static String property(String name) {
        return Objects.requireNonNull(
                System.getProperty(name), "The system property " + name + " is not set. Run this with `mvn verify`.");
    }
}
