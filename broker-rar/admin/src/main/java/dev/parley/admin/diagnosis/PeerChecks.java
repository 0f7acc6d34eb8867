package dev.parley.admin.diagnosis;

import dev.parley.admin.ConnectionInfo;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.engine.catalog.Access;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The endpoint, and the other brokers that it refuses or cannot reach. */
record PeerChecks(CheckContext context) {

    /** A neighbour that has something to send tries again sooner than this. */
    private static final Duration RECENT = Duration.ofMinutes(3);

    /** An endpoint that is stopped is a fault only once something needs it. */
    Stream<Fault> faults() {
        return context
                .catalog()
                .listener()
                .filter(listener -> listener.state() == BrokerEndpoint.State.STARTED)
                .stream()
                .flatMap(listener -> Stream.concat(endpoint().or(() -> port(listener)).stream(), refused(listener)));
    }

    /** Why nothing can be sent to any other broker. */
    Optional<Fault> endpoint() {
        BrokerEndpoint listener = context.catalog().listener().orElse(null);
        if (listener != null && listener.state() == BrokerEndpoint.State.STARTED) {
            return (context.visiting()
                            ? Optional.<String>empty()
                            : context.holdups().atEndpoint())
                    .map(reason -> Fault.error(
                            Kind.CERTIFICATE_UNUSABLE,
                            "endpoint " + listener.name(),
                            reason,
                            Remedy.advice(
                                    "Give this node the broker's key file, or the endpoint another certificate.")));
        }
        return context.holdups()
                .atEndpoint()
                .map(reason -> listener == null
                        ? Fault.error(Kind.ENDPOINT_DOWN, "the endpoint", reason, Remedy.advice("Create the endpoint."))
                        : Fault.error(
                                Kind.ENDPOINT_DOWN,
                                "endpoint " + listener.name(),
                                reason,
                                Remedy.statement("ALTER ENDPOINT " + listener.name() + " STATE = STARTED")));
    }

    /** For what the network or another broker says. Those are words from outside, so they never become a statement. */
    static Fault beyond(String service, String reason) {
        Kind kind = reason.contains(" lacks ")
                ? Kind.PERMISSION_MISSING
                : reason.contains("certificate") ? Kind.CERTIFICATE_UNUSABLE : Kind.PEER_UNAVAILABLE;
        return Fault.error(
                kind,
                "service '" + service + "'",
                reason,
                Remedy.advice(
                        "See that its broker runs at the route's address, and run diagnose there. The messages then go on by themselves."));
    }

    private Optional<Fault> port(BrokerEndpoint listener) {
        return context.holdups()
                .atPort()
                .filter(problem -> !context.visiting())
                .map(problem -> Fault.error(
                        Kind.ENDPOINT_DOWN,
                        "endpoint " + listener.name(),
                        problem,
                        Remedy.advice("Free the port, or give the endpoint another. It is tried again every second.")));
    }

    private Stream<Fault> refused(BrokerEndpoint listener) {
        List<ConnectionInfo> connections = context.broker().views().connections();
        Instant since = Instant.ofEpochMilli(context.now()).minus(RECENT);
        return connections.stream()
                .filter(connection -> connection.failure().isPresent()
                        && connection.lastActivityAt().isAfter(since))
                .flatMap(connection ->
                        lackingConnect(listener, connection).or(() -> distrusted(connection, connections)).stream());
    }

    /** The refusal is matched against what the gate would say now, so that no neighbour can word a GRANT. */
    private Optional<Fault> lackingConnect(BrokerEndpoint listener, ConnectionInfo connection) {
        Access access = context.catalog().access();
        Stream<Integer> installed = context.catalog().certificates().all().stream()
                .filter(certificate -> isRefusalOf(certificate.x509(), connection))
                .map(Certificate::owner);
        return Stream.concat(installed, isRefusalOf(null, connection) ? Stream.of(Principal.PUBLIC_ID) : Stream.empty())
                .filter(principal -> !access.allows(principal, Permission.CONNECT, listener))
                .findFirst()
                .map(principal -> Fault.warning(
                        Kind.PERMISSION_MISSING,
                        "user '" + access.nameOf(principal) + "'",
                        "The broker at %s counts as this user, and is refused for want of CONNECT. Grant it only if that broker is to be trusted."
                                .formatted(hostOf(connection)),
                        Remedy.statement("GRANT CONNECT ON ENDPOINT::%s TO %s"
                                .formatted(listener.name(), QualifiedName.quote(access.nameOf(principal))))));
    }

    private boolean isRefusalOf(@Nullable X509Certificate certificate, ConnectionInfo connection) {
        return context.holdups().refusalOf(certificate).equals(connection.failure());
    }

    private static Optional<Fault> distrusted(ConnectionInfo refused, List<ConnectionInfo> all) {
        boolean admittedSince = all.stream()
                .anyMatch(other -> hostOf(other).equals(hostOf(refused))
                        && other.loggedInAt()
                                .filter(at -> !at.isBefore(refused.connectedAt()))
                                .isPresent());
        return refused.failure()
                .filter(failure ->
                        refused.isAccepted() && !admittedSince && failure.startsWith("The neighbour's certificate"))
                .map(failure -> Fault.warning(
                        Kind.CERTIFICATE_UNUSABLE,
                        "the broker at " + hostOf(refused),
                        failure,
                        Remedy.advice(
                                "If it is to be trusted, get its certificate from its operator, and install it.")));
    }

    private static String hostOf(ConnectionInfo connection) {
        return connection.address().replaceFirst(":\\d+$", "");
    }
}
