package dev.parley.engine.catalog.edit;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.MasterKey;
import dev.parley.engine.error.ErrorNumber;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAPublicKey;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The master key and the certificates of a {@link Draft}. It sees keys only in their encrypted form. */
public final class Keys {

    private static final int FEWEST_BITS = 2048;
    private static final int MOST_BYTES = 32 << 10;

    private final Draft draft;
    private final DraftIndex<Name, Certificate> certificates;
    private final Lookup<X509Certificate, Certificate> certificatesByContent;
    private final Lookup<Integer, BrokerEndpoint> endpointsByCertificate;
    private @Nullable MasterKey masterKey;
    private @Nullable MasterKey droppedKey;

    Keys(Draft draft, Definitions from) {
        this.draft = draft;
        certificates = new DraftIndex<>(draft, "certificate", from.all(Certificate.class), Certificate::name);
        certificatesByContent = certificates.lookup(certificate -> Stream.of(certificate.x509()));
        endpointsByCertificate =
                draft.routing().endpoints().lookup(endpoint -> Stream.ofNullable(endpoint.certificate()));
        masterKey = from.all(MasterKey.class).stream().findFirst().orElse(null);
        droppedKey = Definitions.ofKind(from.dropped(), MasterKey.class).stream()
                .findFirst()
                .orElse(null);
    }

    public DraftIndex<Name, Certificate> certificates() {
        return certificates;
    }

    public Optional<MasterKey> masterKey() {
        return Optional.ofNullable(masterKey);
    }

    /** The dropped master key. It is kept until a new one takes over its secret. */
    public Optional<MasterKey> droppedKey() {
        return Optional.ofNullable(droppedKey);
    }

    public void setMasterKey(String underKeyFile, List<String> underPasswords, String secret) {
        change(
                new MasterKey(masterKey == null ? draft.newId() : masterKey.id(), underKeyFile, underPasswords, secret),
                null);
    }

    public void dropMasterKey(MasterKey key) {
        for (Certificate certificate : certificates.all()) {
            if (certificate.hasPrivateKey() && !certificate.keyNeedsPassword()) {
                throw new BrokerException(
                        ErrorNumber.MASTER_KEY_IN_USE,
                        "The master key cannot be dropped, because it encrypts the private key of " + certificate
                                + ". Drop that first.");
            }
        }
        change(null, new MasterKey(key.id(), key.underKeyFile(), List.of(), key.secret()));
    }

    /** The new certificate is active and has no private key. {@link #alterCertificate} changes both. */
    public Certificate createCertificate(Name name, int owner, X509Certificate x509) {
        Certificate certificate = new Certificate(draft.newId(name), name, owner, x509, true, null, false);
        if (!(x509.getPublicKey() instanceof RSAPublicKey key)
                || key.getModulus().bitLength() < FEWEST_BITS) {
            throw new BrokerException(
                    ErrorNumber.BAD_CERTIFICATE,
                    "The key of " + certificate
                            + " is too weak or of another kind than Parley uses. Give a certificate with an RSA key of "
                            + FEWEST_BITS + " bits or more.");
        }
        if (certificate.der().length >= MOST_BYTES) {
            throw new BrokerException(
                    ErrorNumber.BAD_CERTIFICATE,
                    "The " + certificate + " has " + certificate.der().length + " bytes. Give one under 32 KB.");
        }
        for (Certificate other : certificatesByContent.all(x509).toList()) {
            // Another broker is identified by its certificate, so a certificate must have only one owner.
            if (!other.name().equals(name)) {
                throw new BrokerException(
                        ErrorNumber.CERTIFICATE_EXISTS,
                        "The " + certificate + " is already here as " + other.name()
                                + ". Use that one, or drop it first.");
            }
        }
        certificates.add(certificate);
        return certificate;
    }

    public void alterCertificate(Certificate changed) {
        endpointsByCertificate.all(changed.id()).forEach(endpoint -> Routing.requireFit(endpoint, changed));
        certificates.replace(changed);
    }

    public void dropCertificate(Certificate certificate) {
        Drops.refuseIfUsed(certificate.toString(), endpointsByCertificate, certificate.id());
        certificates.remove(certificate);
    }

    private void change(@Nullable MasterKey current, @Nullable MasterKey dropped) {
        MasterKey before = masterKey;
        MasterKey droppedBefore = droppedKey;
        masterKey = current;
        droppedKey = dropped;
        draft.log().add(before, current, () -> {
            masterKey = before;
            droppedKey = droppedBefore;
        });
    }
}
