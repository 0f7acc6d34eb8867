package dev.parley.engine.remote.wire;

import dev.parley.engine.vault.Sealing;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;

/**
 * Gives a target the dialog's key and, under full security, identifies the sender. Certificates are named by their
 * SHA-256.
 *
 * @param sender empty under anonymous security, as is the signature
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record DialogCredentials(byte[] target, byte[] wrappedKey, byte[] sender, byte[] signature) {
    /** Is written before an {@link Extension} when a segment has no credentials. */
    static final DialogCredentials BLANK = new DialogCredentials(new byte[0], new byte[0], new byte[0], new byte[0]);

    private static final OAEPParameterSpec OAEP =
            new OAEPParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT);
    private static final PSSParameterSpec PSS =
            new PSSParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, 32, 1);

    public static DialogCredentials anonymous(DialogCipher cipher, X509Certificate target) {
        try {
            Cipher rsa = rsa();
            rsa.init(Cipher.ENCRYPT_MODE, target.getPublicKey(), OAEP);
            return new DialogCredentials(fingerprint(target), rsa.doFinal(cipher.key()), new byte[0], new byte[0]);
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    public static DialogCredentials decode(byte[] bytes) {
        return read(new WireReader(bytes));
    }

    static DialogCredentials read(WireReader in) {
        return new DialogCredentials(in.bytes(), in.bytes(), in.bytes(), in.bytes());
    }

    public static byte[] fingerprint(X509Certificate certificate) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(certificate.getEncoded());
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    public byte[] encode() {
        return new WireWriter(1024)
                .bytes(target)
                .bytes(wrappedKey)
                .bytes(sender)
                .bytes(signature)
                .toBytes();
    }

    public DialogCredentials signed(RoutingHeader routing, X509Certificate certificate, PrivateKey key) {
        DialogCredentials named = new DialogCredentials(target, wrappedKey, fingerprint(certificate), signature);
        try {
            Signature signer = pss();
            signer.initSign(key);
            signer.update(named.statement(routing));
            return new DialogCredentials(target, wrappedKey, named.sender, signer.sign());
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    public boolean isSignedBy(RoutingHeader routing, X509Certificate certificate) {
        try {
            Signature verifier = pss();
            verifier.initVerify(certificate.getPublicKey());
            verifier.update(statement(routing));
            return verifier.verify(signature);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    /** Empty for every kind of failure, so that none can be told from another. */
    public Optional<DialogCipher> unwrap(PrivateKey key) {
        try {
            Cipher rsa = rsa();
            rsa.init(Cipher.DECRYPT_MODE, key, OAEP);
            return Optional.of(rsa.doFinal(wrappedKey))
                    .filter(found -> found.length == Sealing.KEY_BYTES)
                    .map(DialogCipher::new);
        } catch (GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    private byte[] statement(RoutingHeader routing) {
        return new WireWriter(1024)
                .text("parley dialog credentials 1")
                .id(routing.conversation())
                .text(routing.toService())
                .text(routing.fromService())
                .id(routing.fromBroker())
                .bytes(target)
                .bytes(wrappedKey)
                .bytes(sender)
                .toBytes();
    }

    private static Cipher rsa() throws GeneralSecurityException {
        return Cipher.getInstance("RSA/ECB/OAEPWithSHA-256AndMGF1Padding");
    }

    private static Signature pss() throws GeneralSecurityException {
        Signature signature = Signature.getInstance("RSASSA-PSS");
        signature.setParameter(PSS);
        return signature;
    }

    private static IllegalStateException unsupported(GeneralSecurityException cause) {
        return new IllegalStateException("This Java runtime lacks an algorithm that dialog security needs.", cause);
    }
}
