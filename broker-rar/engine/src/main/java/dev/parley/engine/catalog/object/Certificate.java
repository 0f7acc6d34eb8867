package dev.parley.engine.catalog.object;

import dev.parley.engine.catalog.name.Name;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/**
 * An RSA certificate, perhaps with its private key.
 *
 * @param active ACTIVE FOR BEGIN_DIALOG
 * @param sealedKey the private key, encrypted under the master key or, if {@code keyNeedsPassword}, under a password
 */
public record Certificate(
        int id,
        Name name,
        int owner,
        X509Certificate x509,
        boolean active,
        @Nullable String sealedKey,
        boolean keyNeedsPassword)
        implements CatalogObject {

    public boolean hasPrivateKey() {
        return sealedKey != null;
    }

    public Certificate withOwner(int principal) {
        return new Certificate(id, name, principal, x509, active, sealedKey, keyNeedsPassword);
    }

    public Certificate withActive(boolean status) {
        return new Certificate(id, name, owner, x509, status, sealedKey, keyNeedsPassword);
    }

    public Certificate withKey(@Nullable String sealed, boolean needsPassword) {
        return new Certificate(id, name, owner, x509, active, sealed, needsPassword);
    }

    public byte[] der() {
        try {
            return x509.getEncoded();
        } catch (CertificateEncodingException e) {
            throw new IllegalStateException("Bug: certificate " + name + " was parsed, but has no encoding", e);
        }
    }

    /** Reads DER. Damage shows as an {@link IllegalArgumentException}. */
    public static X509Certificate parse(byte[] der) {
        try {
            return (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
        } catch (CertificateException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    @Override
    public String toString() {
        return "certificate " + name;
    }
}
