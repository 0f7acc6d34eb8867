package dev.parley.tsql.keys;

import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A certificate to be generated.
 *
 * @param subject its common name
 * @param start null for now or, if the expiry has passed, for a year before that
 * @param expiry null for a year after the start
 */
public record SelfSignedCertificate(
        String subject, @Nullable Instant start, @Nullable Instant expiry) {

    private static final int BITS = 2048;
    private static final int LONGEST_SUBJECT = 4096;
    private static final SecureRandom RANDOM = new SecureRandom();

    public SelfSignedCertificate {
        if (subject.isBlank() || subject.length() > LONGEST_SUBJECT) {
            throw new BrokerException(
                    SqlErrorNumber.BAD_CERTIFICATE_OPTION,
                    "A certificate needs a SUBJECT of 1 to " + LONGEST_SUBJECT
                            + " characters. Give one that says whose it is.");
        }
    }

    public Credential generate(Instant now) {
        Instant from = requireNonNullElse(
                start, expiry == null || expiry.isAfter(now) ? now : expiry.minus(365, ChronoUnit.DAYS));
        Instant to = requireNonNullElse(
                expiry, from.atOffset(ZoneOffset.UTC).plusYears(1).toInstant());
        if (!to.isAfter(from) || to.atOffset(ZoneOffset.UTC).getYear() > 9999) {
            throw new BrokerException(
                    SqlErrorNumber.BAD_CERTIFICATE_OPTION,
                    "The certificate would be valid from " + from + " to " + to
                            + ". Give an EXPIRY_DATE after its start and before the year 10000.");
        }
        X500Name name = new X500NameBuilder()
                .addRDN(BCStyle.CN, new DERUTF8String(subject))
                .build();
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(BITS, RANDOM);
            KeyPair pair = generator.generateKeyPair();
            byte[] der = new JcaX509v3CertificateBuilder(
                            name,
                            new BigInteger(126, RANDOM).setBit(126),
                            Date.from(from),
                            Date.from(to),
                            name,
                            pair.getPublic())
                    .build(new JcaContentSignerBuilder("SHA256withRSA").build(pair.getPrivate()))
                    .getEncoded();
            return new Credential("The new certificate", List.of(Certificate.parse(der)), List.of(pair.getPrivate()));
        } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
            throw new IllegalStateException("This Java cannot make an RSA certificate", e);
        }
    }

    /** Whether a certificate has this subject, and the dates that are given here. */
    public boolean describes(X509Certificate certificate) {
        return subjectOf(certificate).equals(subject)
                && matches(start, certificate.getNotBefore().toInstant())
                && matches(expiry, certificate.getNotAfter().toInstant());
    }

    /** The common name, or the whole subject if it has none. */
    public static String subjectOf(X509Certificate certificate) {
        return commonName(certificate.getSubjectX500Principal());
    }

    public static String commonName(X500Principal name) {
        RDN[] common = X500Name.getInstance(name.getEncoded()).getRDNs(BCStyle.CN);
        return common.length == 1 && common[0].getFirst().getValue() instanceof ASN1String text
                ? text.getString()
                : name.getName();
    }

    private static boolean matches(@Nullable Instant wanted, Instant actual) {
        return wanted == null || wanted.truncatedTo(ChronoUnit.SECONDS).equals(actual);
    }
}
