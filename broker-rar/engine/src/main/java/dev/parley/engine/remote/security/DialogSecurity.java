package dev.parley.engine.remote.security;

import dev.parley.engine.node.Catalogs;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.wire.DialogCipher;
import dev.parley.engine.vault.Vault;
import java.time.InstantSource;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The keys of secured dialogs. What is missing is thrown as a {@link BlockedException}. Thread-safe. */
public record DialogSecurity(Catalogs catalogs, Vault vault, InstantSource clock) {

    public DialogCertificates certificates() {
        return new DialogCertificates(catalogs.current(), vault, clock.millis());
    }

    /** Null for a dialog without dialog security. */
    public @Nullable DialogCipher cipherOf(RemoteEndpoint remote) {
        if (!remote.state().sealed) {
            return null;
        }
        return remote.isAtInitiator()
                ? initiatorsCipher(remote.terms().conversation())
                : new DialogCipher(BlockedException.unlessRefused(() -> vault.open(remote.state().key)));
    }

    public DialogCipher initiatorsCipher(UUID conversation) {
        return BlockedException.unlessRefused(() -> DialogCipher.ofInitiator(vault, conversation));
    }

    /** A dialog's key under the master key, as a target stores it. Empty without dialog security. */
    public byte[] storedKey(@Nullable DialogCipher cipher) {
        return cipher == null ? new byte[0] : BlockedException.unlessRefused(() -> vault.seal(cipher.key()));
    }
}
