package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.admin.diagnosis.Finding.Severity;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Index;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.inspect.DialogTarget;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.Reachability;
import dev.parley.engine.remote.TransmissionChecks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Checks the path that a dialog would take, before one is begun. It cannot see beyond the next broker. */
record DialogPathChecks(CheckContext context, String from, String to, String contract) {

    private static final Duration CONNECTING = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(20);

    Stream<Fault> faults() {
        Catalog catalog = context.catalog();
        Optional<Service> own = catalog.services().find(from);
        Optional<Contract> agreed = catalog.contracts().find(contract);
        List<Fault> faults = new ArrayList<>();
        new DisabledObjectChecks(context).broker().ifPresent(faults::add);
        missing("service", from, catalog.services()).ifPresent(faults::add);
        missing("contract", contract, catalog.contracts()).ifPresent(faults::add);
        own.flatMap(this::queueOf).ifPresent(faults::add);

        DialogTarget destination = new DialogTarget(to, null, UUID.randomUUID());
        Router.Way way = destination.wayBy(context.router());
        if (way instanceof Router.Via via) {
            own.flatMap(this::security).ifPresent(faults::add);
            new PeerChecks(context)
                    .endpoint()
                    .or(() -> connecting(via.addresses()))
                    .ifPresent(faults::add);
        } else if (way instanceof Router.Here) {
            Service target = catalog.services().find(to).orElseThrow();
            queueOf(target).ifPresent(faults::add);
            agreed.filter(found -> !target.contracts().contains(found.id()))
                    .ifPresent(found -> faults.add(unaccepted()));
        } else {
            // No dialog has used the misspelt name yet, so the remedy is to correct it and not to add a route.
            missing("service", to, catalog.services())
                    .filter(fault -> fault.kind() == Kind.WRONG_CASE)
                    .or(() -> new RouteChecks(context).fault(destination))
                    .ifPresent(faults::add);
        }
        return faults.stream();
    }

    private static Optional<Fault> missing(String noun, String name, Index<String, ?> known) {
        if (known.find(name).isPresent()) {
            return Optional.empty();
        }
        String hint = known.spellingHint(name);
        return Optional.of(Fault.error(
                hint.isEmpty() ? Kind.NOT_DEFINED : Kind.WRONG_CASE,
                noun + " '" + name + "'",
                "There is no such " + noun + "." + hint,
                Remedy.advice(
                        hint.isEmpty()
                                ? "Correct the name, or define the " + noun + "."
                                : "Spell the name as it is defined.")));
    }

    private Optional<Fault> queueOf(Service service) {
        return new DisabledObjectChecks(context).queue(context.catalog().queueOf(service.id()));
    }

    private Fault unaccepted() {
        return Fault.error(
                Kind.NOT_DEFINED,
                "service '" + to + "'",
                "It does not accept contract '" + contract + "', so the dialog would fail with Error -8408.",
                Remedy.statement("ALTER SERVICE %s (ADD CONTRACT %s)"
                        .formatted(QualifiedName.quote(to), QualifiedName.quote(contract))));
    }

    /** Without a binding this is only a warning, since a dialog that is begun without encryption still works. */
    private Optional<Fault> security(Service own) {
        return new CertificateChecks(context)
                .dialogSecurity(own, to)
                .map(fault ->
                        context.catalog().bindingFor(to).isPresent() ? fault : fault.withSeverity(Severity.WARNING));
    }

    /** Connects to every address of the route, because dialogs are spread over all of them. */
    private Optional<Fault> connecting(List<Address> addresses) {
        TransmissionChecks transmissionChecks = context.transmissionChecks();
        long deadline = System.nanoTime() + CONNECTING.toNanos();
        Optional<String> endpointProblem = transmissionChecks.atEndpoint();
        if (endpointProblem.isPresent()) {
            return Optional.of(Fault.warning(
                    Kind.CERTIFICATE_UNUSABLE,
                    "the endpoint",
                    "The connection could not be tried from here. " + endpointProblem.get(),
                    Remedy.advice("Give the server's key file with --key-file.")));
        }
        addresses.forEach(transmissionChecks::probe);
        for (Address address : addresses) {
            Reachability reach = transmissionChecks.probe(address);
            while (reach instanceof Reachability.Connecting && deadline - System.nanoTime() > 0) {
                LockSupport.parkNanos(POLL.toNanos());
                reach = transmissionChecks.probe(address);
            }
            if (!(reach instanceof Reachability.Up)) {
                return Optional.of(PeerChecks.peerFault(
                        to,
                        reach instanceof Reachability.Down down
                                ? down.failure()
                                : PeerFailure.other(address + " has not answered within "
                                        + CheckContext.roughly(CONNECTING) + ".")));
            }
        }
        return Optional.empty();
    }
}
