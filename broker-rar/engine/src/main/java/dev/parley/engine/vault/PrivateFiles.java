package dev.parley.engine.vault;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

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
    }

    /** Of two processes that link at once exactly one wins, which a move does not promise. */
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
