package dev.parley.sqlite.file;

import dev.parley.engine.store.Alert;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a store private from the machine's other users. SQLite gives its other files the database's permissions. */
public final class FilePermissions {

    private static final Logger LOG = LoggerFactory.getLogger(FilePermissions.class);
    private static final Set<PosixFilePermission> OWNER = PosixFilePermissions.fromString("rwx------");

    private FilePermissions() {}

    public static FileAttribute<?>[] forFile(Path file) {
        return attributes(file, "rw-------");
    }

    static FileAttribute<?>[] forDirectory(Path directory) {
        return attributes(directory, "rwx------");
    }

    /**
     * Takes the permissions of group and others from a store's files. The directory loses them too, unless it also holds
     * other files: it may then be one that many use, such as {@code /tmp}.
     */
    static void restrict(Path directory) throws IOException {
        if (!Disk.isPosix(directory)) {
            return;
        }
        List<Path> entries;
        try (Stream<Path> listing = Files.list(directory)) {
            entries = listing.toList();
        }
        entries.stream()
                .filter(entry -> name(entry).matches("parley\\.(db|db-wal|db-shm|db-journal|lock|used)"))
                .filter(entry -> Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS))
                .forEach(FilePermissions::leaveToOwner);
        if (entries.stream().allMatch(entry -> name(entry).matches("\\.?parley.*|lost\\+found"))) {
            leaveToOwner(directory);
        }
    }

    /** An alert if others can still use the database, as when this user does not own it or it is a link. */
    public static Optional<Alert> exposure(Path database) throws IOException {
        if (!Disk.isPosix(database)
                || isPrivate(database)
                || isPrivate(database.toRealPath().resolveSibling("."))) {
            return Optional.empty();
        }
        Alert alert = new Alert(
                Alert.Kind.STORE_UNSAFE,
                "file " + database,
                "Other users of this machine have access to it, and the broker could not change its permissions.",
                "Make the broker's user its owner, give it mode 600, and restart the broker.");
        LOG.warn("The {} holds every message. {} {}", alert.object(), alert.cause(), alert.remedy());
        return Optional.of(alert);
    }

    private static boolean isPrivate(Path path) throws IOException {
        return OWNER.containsAll(Files.getPosixFilePermissions(path));
    }

    private static void leaveToOwner(Path path) {
        try {
            Set<PosixFilePermission> permissions = EnumSet.noneOf(PosixFilePermission.class);
            permissions.addAll(Files.getPosixFilePermissions(path));
            if (permissions.retainAll(OWNER)) {
                Files.setPosixFilePermissions(path, permissions);
            }
        } catch (IOException e) {
            LOG.debug("The permissions of {} stay as they are.", path, e);
        }
    }

    private static String name(Path entry) {
        return String.valueOf(entry.getFileName());
    }

    private static FileAttribute<?>[] attributes(Path path, String permissions) {
        return Disk.isPosix(path)
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }
}
