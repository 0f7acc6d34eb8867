package dev.parley.engine.remote;

import dev.parley.engine.catalog.Access;
import dev.parley.engine.catalog.Binding;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Certificate;
import dev.parley.engine.catalog.Permission;
import dev.parley.engine.catalog.QualifiedName;
import dev.parley.engine.catalog.Service;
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

/** Which certificates secure a dialog. What is missing is thrown as a {@link HeldUpException}. */
record Keyring(Catalog catalog, Vault vault, long now) {
    static final String ALTERED =
            "A message failed its integrity check, so it was altered on the way or is not this dialog's."
                    + " It is sent again. If this lasts, check the forwarders.";

    /** Who has opened a dialog, and with which key; null without dialog security. */
    record Caller(int principal, @Nullable Seal seal) {
        static final Caller UNSECURED = new Caller(Access.PUBLIC, null);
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

    /** At the initiator. The certificates are chosen afresh each time, so they can be replaced. */
    Credentials introduce(Label label, int ownService, Seal seal) {
        Binding binding = binding(label.toService());
        Credentials credentials =
                Credentials.anonymous(seal, targetCertificate(binding).x509());
        if (binding.anonymous()) {
            return credentials;
        }
        Certificate own = senderCertificate(catalog.services().get(ownService));
        return credentials.signed(label, own.x509(), HeldUpException.unlessRefused(() -> vault.privateKey(own)));
    }

    Binding binding(String service) {
        return catalog.bindingFor(service)
                .orElseThrow(() -> new HeldUpException(
                        ("The dialog is encrypted, and there is no remote service binding for '%s' (9727). Use CREATE REMOTE SERVICE"
                                        + " BINDING ... TO SERVICE '%s' WITH USER = ..., or begin dialogs WITH ENCRYPTION = OFF.")
                                .formatted(service, service.replace("'", "''"))));
    }

    /** At the target. Whether a certificate is active does not count here. */
    Caller identify(Parcel parcel) {
        if (parcel.form() == Parcel.Form.CLEAR) {
            return Caller.UNSECURED;
        }
        Label label = parcel.label();
        Credentials credentials = Credentials.decode(parcel.credentials());
        Certificate own =
                installed(credentials.target(), "that the dialog is encrypted to", Certificate::hasPrivateKey);
        catalog.services().find(label.toService()).ifPresent(service -> requireControl(own, service));
        int principal = Access.PUBLIC;
        if (credentials.sender().length > 0) {
            Certificate sender = installed(credentials.sender(), "that the sender signs with", any -> true);
            if (!credentials.isSignedBy(label, sender.x509())) {
                throw new HeldUpException(ALTERED);
            }
            principal = sender.owner();
        }
        return new Caller(
                principal,
                credentials
                        .unwrap(HeldUpException.unlessRefused(() -> vault.privateKey(own)))
                        .orElseThrow(() -> new HeldUpException(ALTERED)));
    }

    Certificate targetCertificate(Binding binding) {
        return newest(binding.user(), "whom remote service binding " + binding.name() + " names", false);
    }

    Certificate senderCertificate(Service service) {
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
        throw new HeldUpException(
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
                .filter(certificate -> Arrays.equals(Credentials.fingerprint(certificate.x509()), fingerprint))
                .findFirst()
                .orElseThrow(() -> new HeldUpException(
                        "The certificate %s is not installed at the target (SHA-256 %s). Add it there with CREATE CERTIFICATE."
                                .formatted(
                                        role,
                                        HexFormat.of().formatHex(fingerprint, 0, Math.min(fingerprint.length, 32)))));
        lapse(found.x509(), now).ifPresent(lapse -> {
            throw new HeldUpException("The certificate " + role + " " + lapse + ". Replace it on both brokers.");
        });
        return found;
    }

    private void requireControl(Certificate own, Service service) {
        if (!catalog.access().allows(own.owner(), Permission.CONTROL, service)) {
            throw new HeldUpException(
                    "The owner of the certificate that the dialog is encrypted to lacks CONTROL on service '%s' (28056). At the target, use GRANT CONTROL ON SERVICE::%s TO that user."
                            .formatted(service.name(), QualifiedName.quote(service.name())));
        }
    }
}
