package dev.parley.engine.vault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.edit.Keys;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.MasterKey;
import dev.parley.engine.error.ErrorNumber;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Opens what the catalog keeps encrypted. Thread-safe, and cheap after the first call.
 *
 * <p>The key file opens the master key. That opens the private keys, and a secret that never changes, on which
 * {@link #seal} and {@link #derive} rest. Each method throws a {@link BrokerException} if the master key is missing or
 * cannot be opened.
 */
public final class Vault {

    private final Supplier<Catalog> catalog;
    private final KeyFile keyFile;
    private final Optional<byte[]> rehearsalKey;
    private volatile @Nullable Opened opened;

    /** One version of the master key, and what it has opened so far. */
    private static final class Opened {
        final MasterKey stored;
        final byte[] key;
        final byte[] sealing;
        final byte[] deriving;
        final Map<String, PrivateKey> privateKeys = new ConcurrentHashMap<>();

        Opened(MasterKey stored, byte[] key) {
            this.stored = stored;
            this.key = key;
            byte[] secret = Sealing.openText(key, stored.secret()).orElseThrow(() -> damaged("The master key"));
            sealing = Sealing.hmac(secret, "seal".getBytes(UTF_8));
            deriving = Sealing.hmac(secret, "derive".getBytes(UTF_8));
        }
    }

    public Vault(Supplier<Catalog> catalog, KeyFile keyFile) {
        this(catalog, keyFile, Optional.empty());
    }

    private Vault(Supplier<Catalog> catalog, KeyFile keyFile, Optional<byte[]> rehearsalKey) {
        this.rehearsalKey = rehearsalKey;
        this.catalog = catalog;
        this.keyFile = keyFile;
    }

    /**
     * A vault for a dry run, whose changes are not stored. It uses a random key if the key file is missing, and creates
     * no file.
     */
    public static Vault forRehearsal(KeyFile keyFile) {
        return new Vault(
                () -> new Catalog(0, Definitions.BUILT_IN), keyFile, Optional.of(Sealing.random(Sealing.KEY_BYTES)));
    }

    public PrivateKey privateKey(Certificate certificate) {
        Catalog now = catalog.get();
        // The caller's copy may be from before the master key was regenerated.
        Certificate current =
                now.certificates().has(certificate.id()) ? now.certificates().get(certificate.id()) : certificate;
        String sealed = sealedKey(current);
        if (current.keyNeedsPassword()) {
            throw needsPassword(current);
        }
        Opened master = opened(required(now.masterKey()));
        return master.privateKeys.computeIfAbsent(
                sealed,
                text -> rsa(Sealing.openText(master.key, text)
                        .orElseThrow(() -> damaged("The private key of " + current))));
    }

    /** Encrypts and authenticates something small, to be stored. */
    public byte[] seal(byte[] plain) {
        return Sealing.seal(current().sealing, plain);
    }

    public byte[] open(byte[] sealed) {
        return Sealing.open(current().sealing, sealed).orElseThrow(() -> damaged("A dialog's key"));
    }

    /** 32 secret bytes, the same for the same context on every node and for the broker's whole life. */
    public byte[] derive(byte[] context) {
        return Sealing.hmac(current().deriving, context);
    }

    /** The statements that change the keys of a draft. */
    public KeyChanges change(Keys keys) {
        return new KeyChanges(this, keys);
    }

    public void forgetDropped(Catalog catalog) {
        Opened master = opened;
        if (master != null) {
            master.privateKeys
                    .keySet()
                    .retainAll(catalog.certificates().all().stream()
                            .filter(Certificate::hasPrivateKey)
                            .map(Vault::sealedKey)
                            .collect(Collectors.toSet()));
        }
    }

    /** CLOSE MASTER KEY: forgets a key that a password has opened. */
    public void close() {
        opened = null;
    }

    /**
     * A secret that all brokers with this key file have in common. It lies beside that file, encrypted by its key, and
     * the first broker that asks makes it.
     *
     * @param suffix follows the key file's name
     */
    public byte[] sharedSecret(String suffix, Supplier<byte[]> maker) {
        Path file = Path.of(keyFile.path() + suffix);
        byte[] key = outerKey();
        try {
            if (Files.notExists(file)) {
                if (rehearsalKey.isPresent()) {
                    return maker.get();
                }
                try {
                    PrivateFiles.create(file, Sealing.seal(key, maker.get()));
                } catch (FileAlreadyExistsException e) {
                    // Another broker got there first, and its secret counts.
                }
            }
            return Sealing.open(key, Files.readAllBytes(file))
                    .orElseThrow(
                            () -> new BrokerException(
                                    ErrorNumber.NO_MASTER_KEY,
                                    "The file " + file
                                            + " is damaged, or belongs to another key file. Remove it, or restore the two together."));
        } catch (IOException e) {
            throw new BrokerException(
                    ErrorNumber.NO_MASTER_KEY,
                    "The file " + file + " cannot be made or read: " + e + ". Check its directory and permissions.",
                    e);
        }
    }

    /** The key file's key. The file is created if there is none. */
    byte[] outerKey() {
        return keyFile.read().or(() -> rehearsalKey).orElseGet(keyFile::create);
    }

    byte[] keyOf(MasterKey stored) {
        return opened(stored).key;
    }

    void remember(MasterKey stored, byte[] key) {
        opened = new Opened(stored, key);
    }

    static MasterKey required(Optional<MasterKey> key) {
        return key.orElseThrow(() -> new BrokerException(
                ErrorNumber.NO_MASTER_KEY,
                "This broker has no master key. Run CREATE MASTER KEY ENCRYPTION BY PASSWORD = '...'."));
    }

    static String sealedKey(Certificate certificate) {
        String sealed = certificate.sealedKey();
        if (sealed == null) {
            throw new BrokerException(
                    ErrorNumber.NO_PRIVATE_KEY,
                    "The " + certificate + " has no private key. Add it with ALTER CERTIFICATE ... WITH PRIVATE KEY.");
        }
        return sealed;
    }

    static BrokerException needsPassword(Certificate certificate) {
        return new BrokerException(
                ErrorNumber.KEY_NEEDS_PASSWORD,
                "The private key of " + certificate
                        + " is encrypted by a password, which the broker does not have. Put it under the master key with ALTER CERTIFICATE ... WITH PRIVATE KEY (DECRYPTION BY PASSWORD = '...').");
    }

    static BrokerException damaged(String what) {
        return new BrokerException(
                ErrorNumber.NO_MASTER_KEY,
                what
                        + " cannot be decrypted: it is damaged, or was encrypted under another master key. Restore the store from a backup.");
    }

    static PrivateKey rsa(byte[] pkcs8) {
        try {
            return KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Bug: a stored private key is not RSA", e);
        }
    }

    private Opened current() {
        return opened(required(catalog.get().masterKey()));
    }

    private Opened opened(MasterKey stored) {
        Opened known = opened;
        // The secret is encrypted anew exactly when the key changes.
        if (known == null || !known.stored.secret().equals(stored.secret())) {
            byte[] outer = keyFile.read().or(() -> rehearsalKey).orElseThrow(() -> locked("does not exist"));
            known = new Opened(
                    stored,
                    Sealing.openText(outer, stored.underKeyFile()).orElseThrow(() -> locked("holds another key")));
            opened = known;
        }
        return known;
    }

    private BrokerException locked(String why) {
        return new BrokerException(
                ErrorNumber.NO_MASTER_KEY,
                "The master key cannot be opened, because the key file " + keyFile.path() + " " + why
                        + ". Set keyFile to the file that the master key was made with, or run OPEN MASTER KEY DECRYPTION BY PASSWORD = '...' and ALTER MASTER KEY ADD ENCRYPTION BY SERVICE MASTER KEY.");
    }
}
