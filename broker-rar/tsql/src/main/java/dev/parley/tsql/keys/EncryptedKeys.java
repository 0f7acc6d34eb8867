package dev.parley.tsql.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.PBEParameterSpec;

/** The formats that keep a private key under a password: encrypted PKCS#8, and PKCS#12. */
public final class EncryptedKeys {

    private static final String CIPHER = "PBEWithHmacSHA256AndAES_256";
    private static final int ITERATIONS = 100_000;
    private static final SecureRandom RANDOM = new SecureRandom();

    private EncryptedKeys() {}

    /** Writes a key as encrypted PKCS#8, in PEM. */
    public static byte[] writePkcs8(PrivateKey key, String password) {
        try {
            Cipher cipher = Cipher.getInstance(CIPHER);
            cipher.init(Cipher.ENCRYPT_MODE, secret(CIPHER, password), freshSalt());
            byte[] encrypted = cipher.doFinal(key.getEncoded());
            AlgorithmParameters scheme = AlgorithmParameters.getInstance("PBES2");
            scheme.init(cipher.getParameters().getEncoded());
            String lines = Base64.getMimeEncoder(64, new byte[] {'\n'})
                    .encodeToString(new EncryptedPrivateKeyInfo(scheme, encrypted).getEncoded());
            return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                    .formatted("ENCRYPTED PRIVATE KEY", lines)
                    .getBytes(UTF_8);
        } catch (GeneralSecurityException | IOException e) {
            throw unwritable(e);
        }
    }

    public static byte[] writePkcs12(X509Certificate certificate, PrivateKey key, String password) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            store.setEntry(
                    "parley",
                    new KeyStore.PrivateKeyEntry(key, new X509Certificate[] {certificate}),
                    new KeyStore.PasswordProtection(password.toCharArray(), CIPHER, freshSalt()));
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            store.store(file, password.toCharArray());
            return file.toByteArray();
        } catch (GeneralSecurityException | IOException e) {
            throw unwritable(e);
        }
    }

    static byte[] readPkcs8(byte[] der, String password) throws IOException, GeneralSecurityException {
        EncryptedPrivateKeyInfo key = new EncryptedPrivateKeyInfo(der);
        // For PBES2, only the parameters' text names the cipher.
        String name = key.getAlgName().equals("PBES2") ? key.getAlgParameters().toString() : key.getAlgName();
        Cipher cipher = Cipher.getInstance(name);
        cipher.init(Cipher.DECRYPT_MODE, secret(name, password), key.getAlgParameters());
        return key.getKeySpec(cipher).getEncoded();
    }

    static void readPkcs12(byte[] der, String password, List<X509Certificate> certificates, List<PrivateKey> keys)
            throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(new ByteArrayInputStream(der), password.toCharArray());
        for (String alias : Collections.list(store.aliases())) {
            if (store.getCertificate(alias) instanceof X509Certificate certificate) {
                certificates.add(certificate);
            }
            if (store.getKey(alias, password.toCharArray()) instanceof PrivateKey key) {
                keys.add(key);
            }
        }
    }

    private static SecretKey secret(String cipher, String password) throws GeneralSecurityException {
        return SecretKeyFactory.getInstance(cipher).generateSecret(new PBEKeySpec(password.toCharArray()));
    }

    private static PBEParameterSpec freshSalt() {
        byte[] salt = new byte[16];
        RANDOM.nextBytes(salt);
        return new PBEParameterSpec(salt, ITERATIONS);
    }

    private static BrokerException unwritable(Exception cause) {
        return new BrokerException(
                SqlErrorNumber.CANNOT_WRITE_FILE,
                "The private key cannot be encrypted: " + cause.getMessage() + ". Give a password in ASCII.",
                cause);
    }
}
