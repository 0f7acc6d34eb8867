package dev.parley.sqlite.file;

import dev.parley.engine.store.StoreInUseException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps every other process, and every other copy of these classes in this JVM, out of a store's directory. */
public final class DirectoryLock implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(DirectoryLock.class);

    private final String marker;
    private final FileChannel channel;

    private DirectoryLock(String marker, FileChannel channel) {
        this.marker = marker;
        this.channel = channel;
    }

    public static DirectoryLock acquire(Path directory) throws IOException {
        // The JVM is checked first, through the system properties, which all class loaders share. On POSIX, merely
        // closing a second channel to the file would drop the lock that the first one holds.
        String marker = "dev.parley.sqlite.open:" + directory;
        if (System.getProperties().putIfAbsent(marker, "true") != null) {
            throw new StoreInUseException(directory, "another broker in this JVM, such as a second copy of parley.rar");
        }
        try {
            FileChannel channel = FileChannel.open(
                    directory.resolve("parley.lock"),
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                    FilePermissions.forFile(directory));
            try {
                if (channel.tryLock() == null) {
                    throw new StoreInUseException(directory, "another process");
                }
                return new DirectoryLock(marker, channel);
            } catch (IOException | RuntimeException e) {
                channel.close();
                throw e;
            }
        } catch (IOException | RuntimeException e) {
            System.clearProperty(marker);
            throw e;
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            LOG.warn("The store's lock file did not close.", e);
        }
        System.clearProperty(marker);
    }
}
