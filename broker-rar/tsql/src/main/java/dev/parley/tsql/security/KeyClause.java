package dev.parley.tsql.security;

import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.vault.KeyChanges;
import dev.parley.tsql.syntax.Tokens;
import java.security.PrivateKey;
import org.jspecify.annotations.Nullable;

/** The PRIVATE KEY clause of a statement on a certificate. */
record KeyClause(
        @Nullable KeySource source,
        @Nullable Password decryption,
        @Nullable Password encryption) {

    /** Reads the clause, from the word after PRIVATE KEY. */
    static KeyClause read(Tokens tokens) {
        KeySource source = null;
        Password decryption = null;
        Password encryption = null;
        if (tokens.take("(")) {
            do {
                if (tokens.take("DECRYPTION BY PASSWORD")) {
                    decryption = Password.read(tokens, false);
                } else if (tokens.take("ENCRYPTION BY PASSWORD")) {
                    encryption = Password.read(tokens, true);
                } else if (tokens.take("ALGORITHM =")) {
                    tokens.string(); // The algorithm is ignored: keys are always encrypted with AES-256.
                } else {
                    source = KeySource.read(tokens);
                }
            } while (tokens.take(","));
            tokens.expect(")");
        }
        return new KeyClause(source, decryption, encryption);
    }

    void store(KeyChanges keys, Certificate certificate, PrivateKey key) {
        keys.setPrivateKey(certificate, key, Password.textOf(encryption));
    }
}
