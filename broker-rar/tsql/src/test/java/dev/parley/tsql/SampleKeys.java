package dev.parley.tsql;

import dev.parley.engine.catalog.object.Certificate;
import dev.parley.tsql.keys.Credential;
import dev.parley.tsql.keys.SelfSignedCertificate;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.HexFormat;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** One key for all tests, as making one is slow. */
final class SampleKeys {

    static final Credential OWN =
            new SelfSignedCertificate("Shop", null, null).generate(Instant.parse("2030-01-01T00:00:00Z"));

    private SampleKeys() {}

    static String binary(byte[] bytes) {
        return "BINARY = 0x" + HexFormat.of().formatHex(bytes);
    }

    /** The clauses that load {@link #OWN} with its private key. */
    static String fromOwn() throws GeneralSecurityException {
        return " FROM " + binary(OWN.certificate().getEncoded()) + " WITH PRIVATE KEY ("
                + binary(OWN.privateKey().getEncoded()) + ") ";
    }

    /** A certificate that {@link #OWN} has signed. */
    static X509Certificate issued(PublicKey key) throws Exception {
        return Certificate.parse(new JcaX509v3CertificateBuilder(
                        OWN.certificate(),
                        BigInteger.TEN,
                        OWN.certificate().getNotBefore(),
                        OWN.certificate().getNotAfter(),
                        new X500Name("CN=Issued"),
                        key)
                .build(new JcaContentSignerBuilder("SHA256withRSA").build(OWN.privateKey()))
                .getEncoded());
    }
}
