package dev.parley.tsql.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.text.TextFiles;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.ASN1InputStream;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.X509TrustedCertificateBlock;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.jspecify.annotations.Nullable;

/** Tells the format of one file from its content, and reads it. No error quotes the content, which may be a key. */
final class CredentialReader {

    private static final byte[] PVK = {0x1E, (byte) 0xF1, (byte) 0xB5, (byte) 0xB0};

    private final String source;
    private final @Nullable String password;
    private final List<X509Certificate> certificates = new ArrayList<>();
    private final List<PrivateKey> keys = new ArrayList<>();

    /** A step that fails if the password is wrong. */
    private interface Decryption {
        void run(String password) throws IOException, GeneralSecurityException;
    }

    CredentialReader(String source, @Nullable String password) {
        this.source = source;
        this.password = password;
    }

    Credential read(byte[] content) {
        if (content.length == 0) {
            throw refusal("is empty. Copy or export it again");
        }
        if (Arrays.equals(Arrays.copyOf(content, PVK.length), PVK)) {
            throw refusal(
                    "is in SQL Server's PVK format. Back the certificate up WITH FORMAT = 'PFX', or convert the key with openssl rsa -inform PVK");
        }
        try {
            // DER of this size starts with a SEQUENCE tag and a multi-byte length, which no text does.
            if (content.length > 1 && content[0] == 0x30 && content[1] < 0) {
                der(content);
            } else {
                text(TextFiles.decode(content, UTF_8));
            }
        } catch (BrokerException e) {
            throw e;
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            // Bouncy Castle reports damage with several kinds of unchecked exception.
            throw refusal(
                    "is damaged, or is no certificate or RSA key in DER, PEM or PKCS#12. Export it again in one of those");
        }
        return new Credential(source, certificates, keys);
    }

    private void text(String text) throws IOException, GeneralSecurityException {
        if (!text.contains("-----BEGIN")) {
            der(Base64.getDecoder().decode(text.replaceAll("[\\s\\h]", "")));
            return;
        }
        String lines = text.replaceAll("[\uFEFF\u200B\u001A]", "")
                .replaceAll("\\h", " ")
                .lines()
                .map(String::strip)
                .collect(Collectors.joining("\n"));
        try (PEMParser pem = new PEMParser(new StringReader(lines))) {
            for (Object block = pem.readObject(); block != null; block = pem.readObject()) {
                block(block);
            }
        }
    }

    private void block(Object block) throws IOException, GeneralSecurityException {
        if (block instanceof X509CertificateHolder certificate) {
            der(certificate.getEncoded());
        } else if (block instanceof X509TrustedCertificateBlock trusted) {
            der(trusted.getCertificateHolder().getEncoded());
        } else if (block instanceof PrivateKeyInfo key) {
            key(key.getEncoded());
        } else if (block instanceof PEMKeyPair pair) {
            key(pair.getPrivateKeyInfo().getEncoded());
        } else if (block instanceof PKCS8EncryptedPrivateKeyInfo key) {
            der(key.getEncoded());
        } else if (block instanceof PEMEncryptedKeyPair pair && password != null) {
            decrypt(given -> block(pair.decryptKeyPair(new BcPEMDecryptorProvider(given.toCharArray()))));
        }
    }

    private void der(byte[] der) throws IOException, GeneralSecurityException {
        ASN1Sequence parts;
        try (ASN1InputStream in = new ASN1InputStream(der)) {
            parts = ASN1Sequence.getInstance(in.readObject());
        }
        if (parts.getObjectAt(0) instanceof ASN1Integer version) {
            if (version.hasValue(3)) {
                decrypt(given -> EncryptedKeys.readPkcs12(der, given, certificates, keys));
            } else if (parts.getObjectAt(1) instanceof ASN1Integer) {
                key(new PrivateKeyInfo(
                                new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE), parts)
                        .getEncoded());
            } else {
                key(parts.getEncoded());
            }
        } else if (parts.size() != 2) {
            certificates.add(Certificate.parse(der));
        } else if (password != null) {
            decrypt(given -> key(EncryptedKeys.readPkcs8(parts.getEncoded(), given)));
        }
    }

    private void key(byte[] pkcs8) throws GeneralSecurityException {
        keys.add(KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(pkcs8)));
    }

    private void decrypt(Decryption step) {
        try {
            step.run(requireNonNullElse(password, ""));
        } catch (IOException | GeneralSecurityException e) {
            throw new BrokerException(
                    SqlErrorNumber.WRONG_KEY_PASSWORD,
                    source
                            + " cannot be decrypted. Give its password WITH PRIVATE KEY (DECRYPTION BY PASSWORD = '...'). If that was right, export it again with AES and a password in ASCII.");
        }
    }

    private BrokerException refusal(String why) {
        return new BrokerException(ErrorNumber.BAD_CERTIFICATE, source + " " + why + ".");
    }
}
