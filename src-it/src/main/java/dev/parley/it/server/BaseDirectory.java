package dev.parley.it.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.stream.Stream;

/** A server's own copy of the distribution's {@code standalone} directory. It stays after the run, with its logs. */
final class BaseDirectory {
    private BaseDirectory() {}

    /** Makes {@code target/servers/name} anew. */
    static Path create(String name, Path home) {
        Path directory = empty(name);
        Path stock = home.resolve("standalone");
        try (Stream<Path> files = Files.walk(stock)) {
            for (Path file : files.toList()) {
                Files.copy(file, directory.resolve(stock.relativize(file)), StandardCopyOption.REPLACE_EXISTING);
            }
            return directory;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot copy " + stock + " to " + directory, e);
        }
    }

    static Path empty(String name) {
        Path directory = Build.target().resolve("servers").resolve(name);
        try (Stream<Path> files = Files.walk(Files.createDirectories(directory))) {
            for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
            return directory;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot empty " + directory, e);
        }
    }
}
