package dev.parley.engine.vault;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Writes files that only their owner can read. */
public final class PrivateFiles {

    private PrivateFiles() {}

    /**
     * The file appears whole and synced, or not at all.
     *
     * @throws FileAlreadyExistsException rather than replace one
     */
    public static void create(Path file, byte[] content) throws IOException {
        Path directory = requireNonNullElse(file.toAbsolutePath().getParent(), file);
        // A temporary file is made with permissions for its owner alone.
        Path draft = Files.createTempFile(directory, ".parley", null);
        try {
            Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            publish(draft, file);
        } finally {
            Files.deleteIfExists(draft);
        }
        syncNames(directory);
    }

    /** Makes a directory and those above it that are missing, each for its owner alone and synced. */
    static void createDirectories(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent == null || Files.isDirectory(directory)) {
            return;
        }
        createDirectories(parent);
        if (isPosix(directory)) {
            Files.createDirectories(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } else {
            Files.createDirectories(directory);
        }
        syncNames(parent);
    }

    /** A file's name outlasts a power cut only once its directory is synced, which Windows does not allow. */
    public static void syncNames(Path directory) throws IOException {
        if (isPosix(directory)) {
            try (FileChannel names = FileChannel.open(directory, StandardOpenOption.READ)) {
                names.force(true);
            }
        }
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    /**
     * Gives the draft its final name. If two processes link at once exactly one succeeds, which a move does not
     * promise.
     */
    private static void publish(Path draft, Path file) throws IOException {
        try {
            Files.createLink(file, draft);
        } catch (FileAlreadyExistsException e) {
            throw e;
        } catch (IOException | UnsupportedOperationException noLinksHere) {
            Files.move(draft, file);
        }
    }
}
