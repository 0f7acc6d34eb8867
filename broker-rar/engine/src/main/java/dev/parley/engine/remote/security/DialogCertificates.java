package dev.parley.engine.remote.security;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.RemoteServiceBinding;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.link.WaitReason;
import dev.parley.engine.remote.wire.DialogCipher;
import dev.parley.engine.remote.wire.DialogCredentials;
import dev.parley.engine.remote.wire.RoutingHeader;
import dev.parley.engine.remote.wire.Segment;
import dev.parley.engine.vault.Vault;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which certificates secure a dialog. What is missing is thrown as a {@link BlockedException}. */
public record DialogCertificates(Catalog catalog, Vault vault, long now) {
    public static final String ALTERED =
            "A message failed its integrity check, so it was altered on the way or is not this dialog's."
                    + " It is sent again. If this lasts, check the forwarders.";

    /** The principal that has opened a dialog, and the dialog's cipher, which is null without dialog security. */
    public record Caller(int principal, @Nullable DialogCipher cipher) {
        static final Caller UNSECURED = new Caller(Principal.PUBLIC_ID, null);
    }

    /** Why a certificate is out of date, as the end of a sentence. */
    static Optional<String> lapse(X509Certificate certificate, long now) {
        Instant from = certificate.getNotBefore().toInstant();
        Instant until = certificate.getNotAfter().toInstant();
        if (now < from.toEpochMilli()) {
            return Optional.of("is not valid before " + from);
        }
        return now > until.toEpochMilli() ? Optional.of("expired at " + until) : Optional.empty();
    }

    /**
     * Makes the initiator's credentials. The certificates are chosen each time, so they can be replaced during a
     * dialog.
     */
    public DialogCredentials introduce(RoutingHeader routing, int ownService, DialogCipher cipher) {
        RemoteServiceBinding binding = binding(routing.toService());
        DialogCredentials credentials =
                DialogCredentials.anonymous(cipher, targetCertificate(binding).x509());
        if (binding.anonymous()) {
            return credentials;
        }
        Certificate own = senderCertificate(catalog.services().get(ownService));
        return credentials.signed(routing, own.x509(), BlockedException.unlessRefused(() -> vault.privateKey(own)));
    }

    public RemoteServiceBinding binding(String service) {
        return catalog.bindingFor(service)
                .orElseThrow(() -> new BlockedException(
                        ("The dialog is encrypted, and there is no remote service binding for '%s' (9727). Use CREATE REMOTE SERVICE"
                                        + " BINDING ... TO SERVICE '%s' WITH USER = ..., or begin dialogs WITH ENCRYPTION = OFF.")
                                .formatted(service, service.replace("'", "''"))));
    }

    /** Checks the credentials at the target. ACTIVE FOR BEGIN_DIALOG does not apply here. */
    public Caller identify(Segment segment) {
        if (segment.form() == Segment.Form.CLEAR) {
            return Caller.UNSECURED;
        }
        RoutingHeader routing = segment.routing();
        DialogCredentials credentials = DialogCredentials.decode(segment.credentials());
        Certificate own =
                installed(credentials.target(), "that the dialog is encrypted to", Certificate::hasPrivateKey);
        catalog.services().find(routing.toService()).ifPresent(service -> requireControl(own, service));
        int principal = Principal.PUBLIC_ID;
        if (credentials.sender().length > 0) {
            Certificate sender = installed(credentials.sender(), "that the sender signs with", any -> true);
            if (!credentials.isSignedBy(routing, sender.x509())) {
                throw new BlockedException(ALTERED);
            }
            principal = sender.owner();
        }
        return new Caller(
                principal,
                credentials
                        .unwrap(BlockedException.unlessRefused(() -> vault.privateKey(own)))
                        .orElseThrow(() -> new BlockedException(ALTERED)));
    }

    public Certificate targetCertificate(RemoteServiceBinding binding) {
        return newest(binding.user(), "whom remote service binding " + binding.name() + " names", false);
    }

    public Certificate senderCertificate(Service service) {
        return newest(catalog.access().ownerOf(service), "who owns service '" + service.name() + "'", true);
    }

    private Certificate newest(int owner, String role, boolean signs) {
        List<Certificate> owned = catalog.certificates().all().stream()
                .filter(certificate -> certificate.owner() == owner)
                .sorted(Comparator.comparing((Certificate one) -> one.x509().getNotAfter())
                        .reversed())
                .toList();
        List<String> flaws = new ArrayList<>();
        for (Certificate certificate : owned) {
            Optional<String> flaw = flaw(certificate, signs);
            if (flaw.isEmpty()) {
                return certificate;
            }
            flaws.add("Certificate " + certificate.name() + " " + flaw.get() + ". ");
        }
        String user = catalog.access().nameOf(owner);
        throw new BlockedException(
                WaitReason.CERTIFICATE,
                "User '%s', %s, has no usable certificate (9731). %sUse CREATE CERTIFICATE ... AUTHORIZATION %s %s."
                        .formatted(
                                user,
                                role,
                                String.join("", flaws),
                                QualifiedName.quote(user),
                                signs ? "WITH SUBJECT = '...'" : "FROM FILE = '...' with the target's certificate"));
    }

    private Optional<String> flaw(Certificate certificate, boolean signs) {
        if (!certificate.active()) {
            return Optional.of("is inactive: ALTER CERTIFICATE " + certificate.name()
                    + " WITH ACTIVE FOR BEGIN_DIALOG = ON mends that");
        }
        if (signs && !certificate.hasPrivateKey()) {
            return Optional.of("has no private key");
        }
        if (signs && certificate.keyNeedsPassword()) {
            return Optional.of("has its private key under a password instead of the master key");
        }
        return lapse(certificate.x509(), now);
    }

    private Certificate installed(byte[] fingerprint, String role, Predicate<Certificate> usable) {
        Certificate found = catalog.certificates().all().stream()
                .filter(usable)
                .filter(certificate -> Arrays.equals(DialogCredentials.fingerprint(certificate.x509()), fingerprint))
                .findFirst()
                .orElseThrow(() -> new BlockedException(
                        WaitReason.CERTIFICATE,
                        "The certificate %s is not installed at the target (SHA-256 %s). Add it there with CREATE CERTIFICATE."
                                .formatted(
                                        role,
                                        HexFormat.of().formatHex(fingerprint, 0, Math.min(fingerprint.length, 32)))));
        lapse(found.x509(), now).ifPresent(lapse -> {
            throw new BlockedException(
                    WaitReason.CERTIFICATE, "The certificate " + role + " " + lapse + ". Replace it on both brokers.");
        });
        return found;
    }

    private void requireControl(Certificate own, Service service) {
        if (!catalog.access().allows(own.owner(), Permission.CONTROL, service)) {
            throw new BlockedException(
                    WaitReason.PERMISSION,
                    "The owner of the certificate that the dialog is encrypted to lacks CONTROL on service '%s' (28056). At the target, use GRANT CONTROL ON SERVICE::%s TO that user."
                            .formatted(service.name(), QualifiedName.quote(service.name())));
        }
    }
}
