package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.admin.diagnosis.Finding.Severity;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Service;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds certificates that have expired or soon will, and those that a dialog cannot use. */
record CertificateChecks(CheckContext context) {

    private static final Duration WARNING_PERIOD = Duration.ofDays(30);

    Stream<Fault> faults() {
        return context.catalog().certificates().all().stream()
                .filter(certificate -> timeLeft(certificate).compareTo(WARNING_PERIOD) < 0)
                .filter(certificate -> servesEndpoint(certificate) || !isReplaced(certificate))
                .map(this::expiring);
    }

    /** Why an encrypted dialog between two services cannot be begun. */
    Optional<Fault> dialogSecurity(Service from, String to) {
        return context.transmissionChecks()
                .inSecuring(from, to)
                .map(reason ->
                        Fault.error(Kind.CERTIFICATE_UNUSABLE, "service '" + to + "'", reason, remedyFor(from, to)));
    }

    private Remedy remedyFor(Service from, String to) {
        return context.transmissionChecks().inactiveFor(from, to).stream()
                .filter(certificate -> !timeLeft(certificate).isNegative())
                .findFirst()
                .map(certificate -> Remedy.statement(
                        "ALTER CERTIFICATE " + certificate.name() + " WITH ACTIVE FOR BEGIN_DIALOG = ON"))
                .orElse(
                        Remedy.advice(
                                "Exchange certificates with that service's broker, and bind the service to the user who owns theirs."));
    }

    /** The remedy is only advice, because a new certificate breaks dialogs until the other brokers have it too. */
    private Fault expiring(Certificate certificate) {
        boolean expired = timeLeft(certificate).isNegative();
        Instant at = certificate.x509().getNotAfter().toInstant();
        return Fault.warning(
                        Kind.CERTIFICATE_EXPIRING,
                        "certificate " + certificate.name(),
                        expired
                                ? "It expired at " + at + ", so no connection or new dialog can use it."
                                : "It expires at %s, in %s. No connection or new dialog can use it after that."
                                        .formatted(at, CheckContext.roughly(timeLeft(certificate))),
                        Remedy.advice(
                                certificate.hasPrivateKey()
                                        ? "Create a new one, install it on the other brokers, "
                                                + (servesEndpoint(certificate) ? "name it in ALTER ENDPOINT, " : "")
                                                + "and drop this one."
                                        : "Install the other broker's new certificate for the same user, and drop this one."))
                .withSeverity(expired && servesEndpoint(certificate) ? Severity.ERROR : Severity.WARNING);
    }

    private boolean servesEndpoint(Certificate certificate) {
        return context.catalog()
                .brokerEndpoint()
                .filter(listener -> listener.state() == BrokerEndpoint.State.STARTED
                        && listener.encryption() != BrokerEndpoint.Encryption.DISABLED)
                .map(BrokerEndpoint::certificate)
                .equals(Optional.of(certificate.id()));
    }

    private boolean isReplaced(Certificate old) {
        return context.catalog().certificates().all().stream()
                .anyMatch(other -> other.owner() == old.owner()
                        && other.x509()
                                .getSubjectX500Principal()
                                .equals(old.x509().getSubjectX500Principal())
                        && timeLeft(other).compareTo(WARNING_PERIOD) >= 0);
    }

    private Duration timeLeft(Certificate certificate) {
        return Duration.between(
                Instant.ofEpochMilli(context.now()),
                certificate.x509().getNotAfter().toInstant());
    }
}
