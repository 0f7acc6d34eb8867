package dev.parley.engine.remote.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.engine.vault.Sealing;
import dev.parley.engine.vault.Vault;
import java.util.Optional;
import java.util.UUID;

/** A dialog's key, and AES-256-GCM under it. Each direction has a key of its own, and each segment a random nonce. */
public final class DialogCipher {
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
        return Sealing.seal(keyOf(fromInitiator), header, payload);
    }

    Optional<byte[]> decrypt(boolean fromInitiator, byte[] header, byte[] sealed) {
        return Sealing.open(keyOf(fromInitiator), header, sealed);
    }

    /** HKDF-Expand (RFC 5869) for one block. */
    private byte[] keyOf(boolean fromInitiator) {
        return Sealing.hmac(key, ((fromInitiator ? "initiator" : "target") + '\1').getBytes(UTF_8));
    }
}
