package dev.parley.adapter.server;

import dev.parley.BrokerException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.UUID;

/** The directory under which the server keeps its transaction log. Parley's own files belong with that log. */
public record DataDirectory(Path path) {

    /** Payara Micro makes a directory of this name for each run, and deletes it at the end. */
    private static final String TEMPORARY = "payaramicro-rt";

    /** Empty if Parley does not know the server, or the directory would not outlast a restart. */
    public static Optional<DataDirectory> find() {
        return KnownServer.find()
                .map(KnownServer::directory)
                .filter(root -> !String.valueOf(root.getFileName()).startsWith(TEMPORARY))
                .map(DataDirectory::new);
    }

    public Path defaultStore() {
        return path.resolve("parley");
    }

    /** A random id for this installation. A copy of the directory has the same id, as it has the same transaction log. */
    String installation() {
        Path file = path.resolve("parley.installation");
        try {
            if (!Files.exists(file) || Files.size(file) == 0) {
                Files.writeString(file, UUID.randomUUID() + "\n", StandardOpenOption.CREATE, StandardOpenOption.SYNC);
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "Parley cannot keep this server's identity in " + file + ": " + e + ". Make it writable.",
                    e);
        }
    }
}
