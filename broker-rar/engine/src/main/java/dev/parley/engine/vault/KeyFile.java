package dev.parley.engine.vault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.text.TextFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file, outside the store, with the key that encrypts the master key: 32 bytes in Base64.
 *
 * @param given null if none was named and there is no home directory, which matters only to a broker that needs a key
 */
public record KeyFile(@Nullable Path given) {

    private static final Logger LOG = LoggerFactory.getLogger(KeyFile.class);
    private static final int MOST_BYTES = 1024;

    public KeyFile {
        given = given == null ? null : given.toAbsolutePath().normalize();
    }

    /** Away from any store, so that a copy of a store does not bring its key along. */
    public static KeyFile inHomeDirectory() {
        return inHomeDirectory(System.getProperty("user.home"), System.getenv("HOME"));
    }

    /** For a user that the system does not list, Java 17 gives "?" as the home, and later versions take HOME. */
    static KeyFile inHomeDirectory(@Nullable String ofJava, @Nullable String ofEnvironment) {
        return new KeyFile(Stream.concat(Stream.ofNullable(ofJava), Stream.ofNullable(ofEnvironment))
                .filter(home -> new File(home).isAbsolute())
                .map(home -> Path.of(home, ".parley", "parley.key"))
                .findFirst()
                .orElse(null));
    }

    /** Throws if no file was named and there is no home directory. */
    public Path path() {
        if (given == null) {
            throw new BrokerException(
                    ErrorNumber.NO_MASTER_KEY,
                    "The key file has no place, since this process's user has no home directory. Set keyFile to a path"
                            + " that lasts, apart from the store.");
        }
        return given;
    }

    /** Empty if there is no such file. */
    Optional<byte[]> read() {
        try (InputStream file = Files.newInputStream(path())) {
            String text = TextFiles.decode(file.readNBytes(MOST_BYTES), UTF_8).strip();
            if (!text.matches("[A-Za-z0-9+/]{43}=?")) {
                throw unusable("holds no key. Restore it: it is one line, 32 bytes in Base64", null);
            }
            return Optional.of(Base64.getDecoder().decode(text));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw unusable("cannot be read: " + e + ". Check the setting keyFile and the file's permissions", e);
        }
    }

    byte[] create() {
        byte[] key = Sealing.random(Sealing.KEY_BYTES);
        try {
            Path path = path();
            PrivateFiles.createDirectories(requireNonNullElse(path.getParent(), path));
            PrivateFiles.create(path, (Base64.getEncoder().encodeToString(key) + "\n").getBytes(UTF_8));
            LOG.info(
                    "Parley has made the key file {}. It opens the master key, so keep a copy apart from the store's backups.",
                    path);
            return key;
        } catch (FileAlreadyExistsException e) {
            // Another process may have got there first.
            return read().orElseThrow(() -> notCreated(e));
        } catch (IOException e) {
            throw notCreated(e);
        }
    }

    private BrokerException notCreated(IOException cause) {
        return unusable("cannot be created: " + cause + ". Set keyFile to a path that Parley may write", cause);
    }

    private BrokerException unusable(String why, @Nullable IOException cause) {
        return new BrokerException(ErrorNumber.NO_MASTER_KEY, "The key file " + path() + " " + why + ".", cause);
    }
}
