package dev.parley.engine.remote.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.engine.vault.Vault;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** A dialog's key, and AES-256-GCM under it. Each direction has a key of its own, and each segment a random nonce. */
public final class DialogCipher {
    static final int KEY_BYTES = 32;

    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] key;

    public DialogCipher(byte[] key) {
        this.key = key;
    }

    /** The initiator derives its key and never stores it, so it can still answer after it has deleted the dialog. */
    public static DialogCipher ofInitiator(Vault vault, UUID conversation) {
        return new DialogCipher(vault.derive(("parley dialog " + conversation).getBytes(UTF_8)));
    }

    public byte[] key() {
        return key;
    }

    byte[] encrypt(boolean fromInitiator, byte[] header, byte[] payload) {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        byte[] sealed = Arrays.copyOf(nonce, NONCE_BYTES + payload.length + TAG_BYTES);
        try {
            cipher(Cipher.ENCRYPT_MODE, fromInitiator, header, sealed)
                    .doFinal(payload, 0, payload.length, sealed, NONCE_BYTES);
            return sealed;
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    Optional<byte[]> decrypt(boolean fromInitiator, byte[] header, byte[] sealed) {
        if (sealed.length < NONCE_BYTES + TAG_BYTES) {
            return Optional.empty();
        }
        try {
            return Optional.of(cipher(Cipher.DECRYPT_MODE, fromInitiator, header, sealed)
                    .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES));
        } catch (AEADBadTagException e) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    static IllegalStateException unsupported(GeneralSecurityException cause) {
        return new IllegalStateException("This Java runtime lacks an algorithm that dialog security needs.", cause);
    }

    private Cipher cipher(int mode, boolean fromInitiator, byte[] header, byte[] startsWithNonce)
            throws GeneralSecurityException {
        Mac expansion = Mac.getInstance("HmacSHA256");
        expansion.init(new SecretKeySpec(key, "HmacSHA256"));
        // HKDF-Expand (RFC 5869) for one block.
        byte[] directed = expansion.doFinal(((fromInitiator ? "initiator" : "target") + '\1').getBytes(UTF_8));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(directed, "AES"),
                new GCMParameterSpec(8 * TAG_BYTES, startsWithNonce, 0, NONCE_BYTES));
        cipher.updateAAD(header);
        return cipher;
    }
}
