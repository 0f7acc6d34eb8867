package dev.parley.it.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A stock WildFly with {@code parley-wildfly.zip} unzipped over it, and the scripts that come with that. */
public final class Installation {
    private static final Path HOME = unzip();

    private Installation() {}

    /** A server of this distribution. Its configurations are still the stock ones. */
    public static WildFly server(String name) {
        return new WildFly(name, HOME);
    }

    /**
     * Runs {@code bin/parley-<name>.cli} as the manual does, on a server that {@link #server} has made. Returns what it prints.
     *
     * @throws Management.Refused if the script fails
     */
    public static String run(WildFly server, String name, String... options) {
        List<String> command = new ArrayList<>(List.of(
                HOME.resolve("bin/jboss-cli.sh").toString(),
                "--file=" + HOME.resolve("bin/parley-" + name + ".cli"),
                "-Djboss.server.base.dir=" + server.directory()));
        command.addAll(List.of(options));
        Map<String, String> environment = Map.of(
                "JAVA_HOME", System.getProperty("java.home"), "JAVA_OPTS", String.join(" ", WildFly.JVM_OPTIONS));
        return Cli.run(command, environment, server.directory());
    }

    private static Path unzip() {
        Path home = BaseDirectory.empty("home-" + Ports.FORK);
        try (FileSystem zip = FileSystems.newFileSystem(Build.wildFlyZip())) {
            // Links take no time, and nothing writes to the distribution's files.
            mirror(Build.wildFly(), home, (from, to) -> Files.createLink(to, from));
            mirror(zip.getPath("/"), home, Files::copy);
            return home;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private interface Transfer {
        void run(Path from, Path to) throws IOException;
    }

    private static void mirror(Path source, Path target, Transfer transfer) throws IOException {
        try (Stream<Path> files = Files.walk(source)) {
            for (Path file : files.toList()) {
                Path copy = target.resolve(source.relativize(file).toString());
                if (Files.isDirectory(file)) {
                    Files.createDirectories(copy);
                } else {
                    transfer.run(file, copy);
                }
            }
        }
    }
}
