package dev.parley.it.server;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where the Maven build has put things. */
public final class Build {
    private Build() {}

    /** The unpacked distribution, which every server shares and none writes to. */
    public static Path wildFly() {
        return Path.of(property("wildfly.home"));
    }

    public static String version() {
        return property("project.version");
    }

    /** The top directory of the project. */
    public static Path checkout() {
        return target().resolve("../..").normalize();
    }

    /** This module's build directory. */
    public static Path target() {
        return wildFly().resolve("..").normalize();
    }

    public static Path rar() {
        return archive("broker-rar/adapter/target/parley.rar");
    }

    public static Path wildFlyZip() {
        return archive("broker-rar/wildfly/target/parley-wildfly.zip");
    }

    public static Path commandLine() {
        return archive("broker-rar/cli/target/parley-cli.jar");
    }

    public static Path shop() {
        return archive("broker-ejb-sample/target/parley-shop.war");
    }

    public static Path bom() {
        return archive("broker-rar/bom/target/parley-bom.pom");
    }

    /** The jar of the artifact whose id is {@code parley-} and this name. */
    public static Path jar(String name) {
        return jar(name, "");
    }

    /** As {@link #jar(String)}, with a suffix such as {@code -sources}. */
    public static Path jar(String name, String suffix) {
        String module = name.equals("api") ? "broker-api" : "broker-rar/" + name;
        return archive(module + "/target/parley-" + name + "-" + version() + suffix + ".jar");
    }

    private static String property(String name) {
        String value = System.getProperty(name);
        if (value == null) {
            throw new IllegalStateException("The system property " + name + " is not set. Run this with `mvn verify`.");
        }
        return value;
    }

    private static Path archive(String path) {
        Path file = checkout().resolve(path);
        if (!Files.exists(file)) {
            throw new IllegalStateException(file + " has not been built. Run `mvn verify` in the top directory.");
        }
        return file;
    }
}
