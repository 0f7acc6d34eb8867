package dev.parley.tsql.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.engine.error.ErrorNumber;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.jspecify.annotations.Nullable;

/** The certificates and private keys that one file or value holds. */
public final class Credential {

    private final String source;
    private final List<X509Certificate> certificates;
    private final List<PrivateKey> keys;

    Credential(String source, List<X509Certificate> certificates, List<PrivateKey> keys) {
        this.source = source;
        this.certificates = certificates.stream().distinct().toList();
        this.keys = List.copyOf(keys);
    }

    /**
     * Reads DER, PEM or PKCS#12, whichever it is.
     *
     * @param source names the file or value, as the first words of an error message
     */
    public static Credential read(String source, byte[] content, @Nullable String password) {
        return new CredentialReader(source, password).read(content);
    }

    /** The only certificate or, if there is a chain, its leaf. */
    public X509Certificate certificate() {
        return theOne(
                certificates.stream()
                        .filter(one -> certificates.stream().noneMatch(other -> issued(one, other)))
                        .toList(),
                "certificate",
                "");
    }

    public PrivateKey privateKey() {
        return theOne(keys, "private key", " An encrypted key needs DECRYPTION BY PASSWORD.");
    }

    /** The certificate and its private key, which is not encrypted, as {@link #read} takes them. */
    public byte[] toPem() {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter pem = new JcaPEMWriter(text)) {
            pem.writeObject(certificate());
            pem.writeObject(privateKey());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString().getBytes(UTF_8);
    }

    private static boolean issued(X509Certificate one, X509Certificate other) {
        return other.getIssuerX500Principal().equals(one.getSubjectX500Principal())
                && !other.getSubjectX500Principal().equals(one.getSubjectX500Principal());
    }

    private <T> T theOne(List<T> found, String what, String hint) {
        if (found.size() != 1) {
            throw new BrokerException(
                    ErrorNumber.BAD_CERTIFICATE,
                    source + " holds " + (found.isEmpty() ? "no " + what : found.size() + " " + what + "s")
                            + ". Give one that holds exactly one." + hint);
        }
        return found.get(0);
    }
}
