package dev.parley.it.server;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where the Maven build has put things. */
public final class Build {
    private Build() {}

    /** The unpacked distribution, which every server shares and none writes to. */
    public static Path wildFly() {
        String home = System.getProperty("wildfly.home");
        if (home == null) {
            throw new IllegalStateException("The system property wildfly.home is not set. Run this with `mvn verify`.");
        }
        return Path.of(home);
    }

    /** This module's build directory. */
    public static Path target() {
        return wildFly().resolve("..").normalize();
    }

    public static Path rar() {
        return archive("broker-rar/adapter/target/parley.rar");
    }

    public static Path commandLine() {
        return archive("broker-rar/cli/target/parley-cli.jar");
    }

    public static Path shop() {
        return archive("broker-ejb-sample/target/parley-shop.war");
    }

    private static Path archive(String path) {
        Path file = target().resolve("../..").resolve(path).normalize();
        if (!Files.exists(file)) {
            throw new IllegalStateException(file + " has not been built. Run `mvn verify` in the top directory.");
        }
        return file;
    }
}
