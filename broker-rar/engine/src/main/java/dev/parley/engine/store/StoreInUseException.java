package dev.parley.engine.store;

import dev.parley.BrokerException;
import java.nio.file.Path;

/** Someone else has an embedded store open. */
public final class StoreInUseException extends BrokerException {

    private static final long serialVersionUID = 1L;

    private final String directory;

    public StoreInUseException(Path directory, String user) {
        super(
                CONFIGURATION,
                "The store %s is in use by %s. Stop that one, or set parley.store to another directory."
                        .formatted(directory, user));
        this.directory = directory.toString();
    }

    public Path directory() {
        return Path.of(directory);
    }
}
