package dev.parley.it.portability;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.it.server.Build;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;

/** Lays out the files of a server. */
final class ServerFiles {
    private ServerFiles() {}

    /** Makes {@code target/servers/name} anew. It stays after the run, with the logs. */
    static Path emptyDirectory(String name) {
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

    static void copyTree(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    static void export(Archive<?> archive, Path directory) {
        archive.as(ZipExporter.class)
                .exportTo(directory.resolve(archive.getName()).toFile());
    }

    /** The text of a resource of this package. */
    static String resource(String name) {
        try (InputStream content = ServerFiles.class.getResourceAsStream(name)) {
            return new String(content.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path log) {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
