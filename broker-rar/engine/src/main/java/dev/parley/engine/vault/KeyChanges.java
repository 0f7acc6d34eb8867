package dev.parley.engine.vault;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.edit.Keys;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.MasterKey;
import dev.parley.engine.error.ErrorNumber;
import java.security.PrivateKey;
import java.security.interfaces.RSAPrivateKey;
import java.security.interfaces.RSAPublicKey;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes to a draft that need unencrypted keys. For one thread. */
public final class KeyChanges {

    private final Vault vault;

    private final Keys keys;

    KeyChanges(Vault vault, Keys keys) {
        this.vault = vault;

        this.keys = keys;
    }

    /**
     * The draft must have no master key. The new key takes over the secret of a dropped one, so that open dialogs go
     * on.
     */
    public void createMasterKey(@Nullable String password) {
        byte[] outer = vault.outerKey();
        byte[] secret = keys.droppedKey()
                .flatMap(dropped -> Sealing.openText(outer, dropped.underKeyFile())
                        .flatMap(key -> Sealing.openText(key, dropped.secret())))
                .orElseGet(() -> Sealing.random(Sealing.KEY_BYTES));
        install(Sealing.random(Sealing.KEY_BYTES), password, secret);
    }

    /** Encrypts everything under a new master key, which only this password and the key file open. */
    public void regenerate(String password) {
        byte[] old = key();
        byte[] fresh = Sealing.random(Sealing.KEY_BYTES);
        for (Certificate certificate : keys.certificates().all()) {
            if (certificate.hasPrivateKey() && !certificate.keyNeedsPassword()) {
                keys.alterCertificate(certificate.withKey(
                        Sealing.sealToText(fresh, privateKey(certificate, null).getEncoded()), false));
            }
        }
        install(
                fresh,
                password,
                Sealing.openText(old, stored().secret()).orElseThrow(() -> Vault.damaged("The master key")));
    }

    /** Opens the master key on this node, whatever the key file holds. */
    public void open(String password) {
        vault.remember(stored(), openedBy(password).orElseThrow(KeyChanges::wrongPassword));
    }

    private boolean hasPassword(String password) {
        return openedBy(password).isPresent();
    }

    /** Makes this node's key file the one that opens the master key. */
    public void encryptByKeyFile() {
        byte[] key = key();
        byte[] outer = vault.outerKey();
        if (Sealing.openText(outer, stored().underKeyFile()).isEmpty()) {
            keys.setMasterKey(Sealing.sealToText(outer, key), stored().underPasswords(), stored().secret());
        }
    }

    public void addPassword(String password) {
        if (!hasPassword(password)) {
            setPasswords(Stream.concat(
                            stored().underPasswords().stream(), Stream.of(Sealing.sealByPassword(password, key())))
                    .toList());
        }
    }

    public void dropPassword(String password) {
        List<String> others = stored().underPasswords().stream()
                .filter(copy -> Sealing.openByPassword(password, copy).isEmpty())
                .toList();
        if (others.equals(stored().underPasswords())) {
            throw wrongPassword();
        }
        if (others.isEmpty()) {
            throw new BrokerException(
                    ErrorNumber.LAST_MASTER_KEY_PASSWORD,
                    "That is the master key's last password, the only way in if the key file is lost. Add another first.");
        }
        setPasswords(others);
    }

    /** Stores a private key under a password or, with none, under the master key. */
    public void setPrivateKey(Certificate certificate, PrivateKey key, @Nullable String password) {
        if (!(key instanceof RSAPrivateKey rsa
                && certificate.x509().getPublicKey() instanceof RSAPublicKey open
                && rsa.getModulus().equals(open.getModulus()))) {
            throw new BrokerException(
                    ErrorNumber.BAD_CERTIFICATE,
                    "The private key does not belong to " + certificate
                            + ". Give the key that the certificate was made with.");
        }
        String sealed = password == null
                ? Sealing.sealToText(key(), key.getEncoded())
                : Sealing.sealByPassword(password, key.getEncoded());
        keys.alterCertificate(certificate.withKey(sealed, password != null));
    }

    /** The password is needed only for a key that is encrypted by one. */
    public PrivateKey privateKey(Certificate certificate, @Nullable String password) {
        String sealed = Vault.sealedKey(certificate);
        if (!certificate.keyNeedsPassword()) {
            return Vault.rsa(Sealing.openText(key(), sealed)
                    .orElseThrow(() -> Vault.damaged("The private key of " + certificate)));
        }
        if (password == null) {
            throw Vault.needsPassword(certificate);
        }
        return Vault.rsa(Sealing.openByPassword(password, sealed)
                .orElseThrow(() -> new BrokerException(
                        ErrorNumber.WRONG_PASSWORD,
                        "The password does not open the private key of " + certificate
                                + ". Give the one that it was encrypted by.")));
    }

    private void install(byte[] key, @Nullable String password, byte[] secret) {
        keys.setMasterKey(
                Sealing.sealToText(vault.outerKey(), key),
                password == null ? List.of() : List.of(Sealing.sealByPassword(password, key)),
                Sealing.sealToText(key, secret));
    }

    private void setPasswords(List<String> underPasswords) {
        keys.setMasterKey(stored().underKeyFile(), underPasswords, stored().secret());
    }

    private Optional<byte[]> openedBy(String password) {
        return stored().underPasswords().stream()
                .flatMap(copy -> Sealing.openByPassword(password, copy).stream())
                .findFirst();
    }

    private MasterKey stored() {
        return Vault.required(keys.masterKey());
    }

    private byte[] key() {
        return vault.keyOf(stored());
    }

    private static BrokerException wrongPassword() {
        return new BrokerException(
                ErrorNumber.WRONG_PASSWORD,
                "The password does not open the master key. Give one that it was encrypted by.");
    }
}
