package dev.parley.galleon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Work on trees of files. */
final class Directories {
    private Directories() {}

    static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    static void empty(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(Files.createDirectories(directory))) {
            for (Path path : all.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    /** Makes the directories above the file, and returns the file. */
    static Path withParents(Path file) throws IOException {
        Files.createDirectories(file.resolve("..").normalize());
        return file;
    }
}
