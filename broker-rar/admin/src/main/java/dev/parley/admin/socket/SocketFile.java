package dev.parley.admin.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/** The socket in a store's directory. Only the user who runs the broker, and root, can connect to it. */
public record SocketFile(Path store) {

    private interface Use<T> {
        T of(UnixDomainSocketAddress address) throws IOException;
    }

    /** The longest path that a socket address can hold, in bytes. The limit is macOS's; Linux allows a little more. */
    private static final int LONGEST_ADDRESS = 100;

    /** The bytes that a temporary directory, a link and the socket's name add to a path. */
    private static final int ROOM_FOR_LINK = 45;

    public Path path() {
        return store.resolve("parley.sock");
    }

    /**
     * Empty if no broker listens, as when one that was killed has left the file behind.
     *
     * @throws BrokerException if this user may not connect
     */
    public Optional<FrameChannel> connect() {
        if (!exists()) {
            return Optional.empty();
        }
        try {
            return Optional.of(new FrameChannel(at(path(), SocketChannel::open)));
        } catch (ConnectException stale) {
            return Optional.empty();
        } catch (IOException e) {
            if (!exists()) {
                return Optional.empty();
            }
            throw Files.isWritable(path())
                    ? new BrokerException(
                            BrokerException.CONFIGURATION,
                            "The socket %s cannot be reached: %s. If no broker has the store open, remove it."
                                    .formatted(path(), e),
                            e)
                    : forbidden(e);
        }
    }

    /** Whether a broker listens. */
    public boolean answers() {
        try (FrameChannel connection = connect().orElse(null)) {
            return connection != null;
        } catch (IOException notClosed) {
            return true;
        }
    }

    /**
     * Creates the socket, replacing a stale file, so the caller must hold the store's lock. A new socket has the
     * umask's permissions, so it is created in a private directory, restricted, and only then moved into place.
     */
    ServerSocketChannel listen() throws IOException {
        Path privateDirectory = privateDirectoryIn(store);
        Path staged = privateDirectory.resolve("s");
        try {
            ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
            try {
                at(staged, channel::bind);
                Files.setPosixFilePermissions(staged, PosixFilePermissions.fromString("rw-------"));
                Files.move(staged, path(), StandardCopyOption.ATOMIC_MOVE);
                return channel;
            } catch (IOException | RuntimeException e) {
                channel.close();
                throw e;
            }
        } finally {
            Files.deleteIfExists(staged);
            Files.delete(privateDirectory);
        }
    }

    private boolean exists() {
        try {
            return Files.readAttributes(path(), BasicFileAttributes.class).isOther();
        } catch (AccessDeniedException e) {
            throw forbidden(e);
        } catch (IOException absent) {
            return false;
        }
    }

    private BrokerException forbidden(IOException cause) {
        return new BrokerException(
                BrokerException.CONFIGURATION,
                "The user %s may not use the store %s. Run the command as the user who runs its broker: sudo -u %s java -jar ..."
                        .formatted(System.getProperty("user.name"), store, ownerOf(path())),
                cause);
    }

    /** The owner of a file or, if this user cannot see the file, of the nearest directory above it. */
    private static String ownerOf(Path file) {
        try {
            return Files.getOwner(file).getName();
        } catch (IOException hidden) {
            Path parent = file.getParent();
            return parent == null ? "USER" : ownerOf(parent);
        }
    }

    /** A path that is too long for an address is reached through a link to its directory. */
    private static <T> T at(Path socket, Use<T> use) throws IOException {
        if (length(socket) <= LONGEST_ADDRESS) {
            return use.of(UnixDomainSocketAddress.of(socket));
        }
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        Path link = privateDirectoryIn(
                        length(temporary) + ROOM_FOR_LINK <= LONGEST_ADDRESS ? temporary : Path.of("/tmp"))
                .resolve("d");
        try {
            Files.createSymbolicLink(
                    link, requireNonNull(socket.toAbsolutePath().getParent()));
            return use.of(UnixDomainSocketAddress.of(link.resolve(requireNonNull(socket.getFileName()))));
        } finally {
            Files.deleteIfExists(link);
            Files.delete(requireNonNull(link.getParent()));
        }
    }

    private static Path privateDirectoryIn(Path parent) throws IOException {
        return Files.createTempDirectory(
                parent, ".parley", PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    private static int length(Path path) {
        return path.toString().getBytes(UTF_8).length;
    }
}
