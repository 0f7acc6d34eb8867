package dev.parley.engine.remote.security;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.PeerPolicy;
import dev.parley.engine.node.Catalogs;
import java.security.cert.X509Certificate;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Lets in the neighbours that have an installed certificate and CONNECT permission. */
public record PeerAuthenticator(Catalogs catalogs, InstantSource clock) implements PeerPolicy {
    @Override
    public Verdict admit(@Nullable X509Certificate neighbour) {
        Catalog catalog = catalogs.current();
        BrokerEndpoint brokerEndpoint = catalog.brokerEndpoint().orElse(null);
        if (brokerEndpoint == null) {
            return new Refused(PeerFailure.Cause.OTHER, "This broker has no endpoint.", "It has no endpoint.");
        }
        if (neighbour == null) {
            return connecting(catalog, brokerEndpoint, Principal.PUBLIC_ID, null);
        }
        String subject = neighbour.getSubjectX500Principal().getName();
        Certificate installed = catalog.certificates().all().stream()
                .filter(certificate -> certificate.x509().equals(neighbour))
                .findFirst()
                .orElse(null);
        if (installed == null) {
            return new Refused(
                    PeerFailure.Cause.CERTIFICATE,
                    "The neighbour's certificate '%s' is not installed here. If it is to be trusted, use CREATE CERTIFICATE ... AUTHORIZATION ... FROM FILE, and GRANT CONNECT ON ENDPOINT::%s to its owner."
                            .formatted(subject, brokerEndpoint.name()),
                    "The certificate '%s' is not installed there. Copy it with BACKUP CERTIFICATE and CREATE CERTIFICATE, and grant its owner CONNECT."
                            .formatted(subject));
        }
        return DialogCertificates.lapse(neighbour, clock.millis())
                .<Verdict>map(lapse -> new Refused(
                        PeerFailure.Cause.CERTIFICATE,
                        "The neighbour's certificate %s %s. Replace it on both brokers."
                                .formatted(installed.name(), lapse),
                        "The certificate '%s' %s. Replace it on both brokers.".formatted(subject, lapse)))
                .orElseGet(() -> connecting(catalog, brokerEndpoint, installed.owner(), installed.id()));
    }

    private static Verdict connecting(
            Catalog catalog, BrokerEndpoint brokerEndpoint, int principal, @Nullable Integer certificate) {
        String name = catalog.access().nameOf(principal);
        return catalog.access().allows(principal, Permission.CONNECT, brokerEndpoint)
                ? new Admitted(name, certificate)
                : new Refused(
                        PeerFailure.Cause.PERMISSION,
                        "The neighbour counts as '%s', who lacks CONNECT permission. Use GRANT CONNECT ON ENDPOINT::%s TO %s."
                                .formatted(name, brokerEndpoint.name(), QualifiedName.quote(name)),
                        "This broker lacks CONNECT permission there. Use GRANT CONNECT ON ENDPOINT on that broker.",
                        name);
    }
}
