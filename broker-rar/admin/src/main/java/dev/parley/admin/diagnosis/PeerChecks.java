package dev.parley.admin.diagnosis;

import dev.parley.admin.ConnectionInfo;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks this broker's endpoint, and reports the other brokers that it has refused or cannot reach. */
record PeerChecks(CheckContext context) {

    /** Older refusals are ignored. A neighbour that still has messages to send tries again within this time. */
    private static final Duration RECENT = Duration.ofMinutes(3);

    /**
     * Checks only a started endpoint. A stopped one is reported when a message needs it, by the transmission checks.
     */
    Stream<Fault> faults() {
        return context
                .catalog()
                .brokerEndpoint()
                .filter(listener -> listener.state() == BrokerEndpoint.State.STARTED)
                .stream()
                .flatMap(listener -> Stream.concat(endpoint().or(() -> port(listener)).stream(), refused(listener)));
    }

    /** Why nothing can be sent to any other broker. */
    Optional<Fault> endpoint() {
        BrokerEndpoint listener = context.catalog().brokerEndpoint().orElse(null);
        if (listener != null && listener.state() == BrokerEndpoint.State.STARTED) {
            return (context.openedForCommand()
                            ? Optional.<String>empty()
                            : context.transmissionChecks().atEndpoint())
                    .map(reason -> Fault.error(
                            Kind.CERTIFICATE_UNUSABLE,
                            "endpoint " + listener.name(),
                            reason,
                            Remedy.advice(
                                    "Give this node the broker's key file, or the endpoint another certificate.")));
        }
        return context.transmissionChecks()
                .atEndpoint()
                .map(reason -> listener == null
                        ? Fault.error(Kind.ENDPOINT_DOWN, "the endpoint", reason, Remedy.advice("Create the endpoint."))
                        : Fault.error(
                                Kind.ENDPOINT_DOWN,
                                "endpoint " + listener.name(),
                                reason,
                                Remedy.statement("ALTER ENDPOINT " + listener.name() + " STATE = STARTED")));
    }

    /** A failure that the network or another broker reports. Its text is not trusted, so the remedy is only advice. */
    static Fault peerFault(String service, PeerFailure failure) {
        Kind kind = switch (failure.cause()) {
            case PERMISSION -> Kind.PERMISSION_MISSING;
            case CERTIFICATE -> Kind.CERTIFICATE_UNUSABLE;
            case OTHER -> Kind.PEER_UNAVAILABLE;
        };
        return Fault.error(
                kind,
                "service '" + service + "'",
                failure.reason(),
                Remedy.advice(
                        "See that its broker runs at the route's address, and run diagnose there. The messages then go on by themselves."));
    }

    private Optional<Fault> port(BrokerEndpoint listener) {
        return context.transmissionChecks()
                .atPort()
                .filter(problem -> !context.openedForCommand())
                .map(problem -> Fault.error(
                        Kind.ENDPOINT_DOWN,
                        "endpoint " + listener.name(),
                        problem,
                        Remedy.advice("Free the port, or give the endpoint another. It is tried again every second.")));
    }

    private Stream<Fault> refused(BrokerEndpoint listener) {
        Instant since = Instant.ofEpochMilli(context.now()).minus(RECENT);
        return context.transmissionChecks().refusals().stream()
                .filter(refusal -> refusal.connection().lastActivityAt().isAfter(since))
                .flatMap(refusal -> lackingConnect(listener, refusal).or(() -> untrusted(refusal)).stream());
    }

    private Optional<Fault> lackingConnect(BrokerEndpoint listener, Network.Refusal refusal) {
        return Optional.ofNullable(refusal.verdict().principal())
                .filter(user -> context.transmissionChecks().stillApplies(refusal))
                .map(user -> Fault.warning(
                        Kind.PERMISSION_MISSING,
                        "user '" + user + "'",
                        "The broker at %s counts as this user, and is refused for want of CONNECT. Grant it only if that broker is to be trusted."
                                .formatted(hostOf(refusal.connection())),
                        Remedy.statement("GRANT CONNECT ON ENDPOINT::%s TO %s"
                                .formatted(listener.name(), QualifiedName.quote(user)))));
    }

    private Optional<Fault> untrusted(Network.Refusal refusal) {
        ConnectionInfo refused = refusal.connection();
        if (refusal.verdict().cause() != PeerFailure.Cause.CERTIFICATE
                || !refused.isAccepted()
                || isAdmittedSince(refused)) {
            return Optional.empty();
        }
        return Optional.of(Fault.warning(
                Kind.CERTIFICATE_UNUSABLE,
                "the broker at " + hostOf(refused),
                refusal.verdict().reason(),
                Remedy.advice("If it is to be trusted, get its certificate from its operator, and install it.")));
    }

    private boolean isAdmittedSince(ConnectionInfo refused) {
        return context.broker().views().connections().stream()
                .filter(other -> hostOf(other).equals(hostOf(refused)))
                .flatMap(other -> other.loggedInAt().stream())
                .anyMatch(at -> !at.isBefore(refused.connectedAt()));
    }

    private static String hostOf(ConnectionInfo connection) {
        return connection.address().replaceFirst(":\\d+$", "");
    }
}
