package dev.parley.sqlite.file;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.vault.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;

/** Makes files and their names last through a power cut. */
public final class Disk {

    private Disk() {}

    /** Creates a store's directory if need be, and keeps others out of it. Returns the real path. */
    public static Path privateDirectory(Path directory) throws IOException {
        Path real = createDirectories(directory, FilePermissions.forDirectory(directory));
        FilePermissions.restrict(real);
        return real;
    }

    static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private static Path createDirectories(Path directory, FileAttribute<?>... ofLast) throws IOException {
        if (!Files.isDirectory(directory)) {
            Path parent =
                    createDirectories(requireNonNull(directory.toAbsolutePath().getParent()));
            Files.createDirectories(directory, ofLast);
            PrivateFiles.syncNames(parent);
        }
        return directory.toRealPath();
    }

    /** Gives a finished file its name, under which it then appears whole or not at all. */
    public static void publish(Path draft, Path target) throws IOException {
        sync(draft);
        Files.move(draft, target);
        PrivateFiles.syncNames(requireNonNull(target.toAbsolutePath().getParent()));
    }

    /** Not for a database that is open: closing a file drops all the locks that the process has on it. */
    public static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }
}
