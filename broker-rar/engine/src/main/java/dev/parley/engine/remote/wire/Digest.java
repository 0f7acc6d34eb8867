package dev.parley.engine.remote.wire;

import dev.parley.engine.model.Message;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/**
 * A running digest of the messages that one side of a dialog has sent. It tells two copies of a store apart when they
 * have sent different messages under the same sequence numbers. Only the sender computes it, and the receiver keeps it.
 */
public record Digest(long value) {
    public static final Digest START = new Digest(0);

    /**
     * The digest after one more message. The message's time distinguishes equal bodies. The dialog's key keeps a
     * forwarder from checking a guess at the body. The envelope is left out, as an upgrade of the store may rewrite it.
     */
    public Digest after(Message message, @Nullable DialogCipher cipher) {
        MessageDigest sha = sha256();
        sha.update(new WireWriter(256)
                .bytes(cipher == null ? new byte[0] : cipher.key())
                .int64(value)
                .int64(message.enqueuedAt())
                .text(message.label().type())
                .toBytes());
        return new Digest(ByteBuffer.wrap(sha.digest(message.content().body())).getLong());
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256.", e);
        }
    }
}
