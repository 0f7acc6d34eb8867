package dev.parley.engine.vault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.engine.text.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The file, outside the store, with the key that encrypts the master key: 32 bytes in Base64. */
public record KeyFile(Path path) {

    private static final int MOST_BYTES = 1024;

    public KeyFile {
        path = path.toAbsolutePath().normalize();
    }

    /** Away from any store, so that a copy of a store does not bring its key along. */
    public static KeyFile inHomeDirectory() {
        return new KeyFile(Path.of(System.getProperty("user.home"), ".parley", "parley.key"));
    }

    /** Empty if there is no such file. */
    Optional<byte[]> read() {
        try (InputStream file = Files.newInputStream(path)) {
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
            Path directory = requireNonNullElse(path.getParent(), path);
            if (!Files.isDirectory(directory)) {
                Files.createDirectories(directory);
            }
            PrivateFiles.create(path, (Base64.getEncoder().encodeToString(key) + "\n").getBytes(UTF_8));
            return key;
        } catch (IOException e) {
            // Another process may have got there first.
            return read().orElseThrow(() ->
                    unusable("cannot be created: " + e + ". Set keyFile to a path that Parley may write", e));
        }
    }

    private BrokerException unusable(String why, @Nullable IOException cause) {
        return new BrokerException(Vault.NO_MASTER_KEY, "The key file " + path + " " + why + ".", cause);
    }
}
