package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.name.Spelling;
import dev.parley.engine.catalog.object.Route;
import dev.parley.engine.inspect.DialogTarget;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out why no route leads to a service. Where the catalog shows what was meant, the remedy is a statement. */
record RouteChecks(CheckContext context) {

    private static final long RENEWAL_SECONDS = Duration.ofDays(365).toSeconds();

    Optional<Fault> fault(DialogTarget target) {
        return target.wayBy(context.router()) instanceof Router.Nowhere nowhere
                ? Optional.of(fault(target, nowhere.reason()))
                : Optional.empty();
    }

    private Fault fault(DialogTarget target, String reason) {
        String service = target.service();
        String object = "service '" + service + "'";
        List<Route> routes = context.catalog().routes().all().stream()
                .filter(route -> target.broker() == null
                        || route.instance() == null
                        || target.broker().equalsIgnoreCase(route.instance()))
                .toList();
        Optional<Remedy> renewal = routes.stream()
                .filter(route -> service.equals(route.service()) && route.expiresAt() <= context.now())
                .findFirst()
                .map(route -> Remedy.statement("ALTER ROUTE " + route.name() + " WITH LIFETIME = " + RENEWAL_SECONDS));
        boolean mayBeHere = target.broker() == null;
        Optional<Remedy> exact = renewal.or(() -> context.catalog()
                .services()
                .find(service)
                .filter(local -> mayBeHere)
                .map(local -> creating(service, null, Route.LOCAL)));
        if (exact.isPresent()) {
            return Fault.error(Kind.NO_ROUTE, object, reason, exact.get());
        }
        return routes.stream()
                .filter(route -> Spelling.looksAlike(service, route.service()) && !route.isLocal())
                .findFirst()
                .map(route -> creating(service, route.instance(), route.address()))
                .or(() -> mayBeHere ? aliasOfLocal(service) : Optional.empty())
                .map(remedy -> Fault.error(
                        Kind.WRONG_CASE,
                        object,
                        reason
                                + " Correct the name that dialogs are begun with. Those that have begun keep it, and need the remedy.",
                        remedy))
                .orElseGet(
                        () -> Fault.error(
                                Kind.NO_ROUTE,
                                object,
                                reason,
                                Remedy.advice(
                                        "Create the service here, or a route to the broker that has it. The messages then go on by themselves.")));
    }

    /**
     * Creates the misspelt name as a second service on the same queue, so that the messages reach the intended reader.
     */
    private Optional<Remedy> aliasOfLocal(String service) {
        Catalog catalog = context.catalog();
        return catalog.services().all().stream()
                .filter(meant -> Spelling.looksAlike(service, meant.name()))
                .findFirst()
                .map(meant -> {
                    String contracts = meant.contracts().stream()
                            .map(contract -> QualifiedName.quote(
                                    catalog.contracts().get(contract).name()))
                            .sorted()
                            .collect(Collectors.joining(", "));
                    return Remedy.statement("CREATE SERVICE %s ON QUEUE %s%s"
                            .formatted(
                                    QualifiedName.quote(service),
                                    catalog.queueOf(meant.id()).name(),
                                    contracts.isEmpty() ? "" : " (" + contracts + ")"));
                });
    }

    private Remedy creating(String service, @Nullable String instance, String address) {
        Name name = Stream.iterate(1, number -> number + 1)
                .map(number -> new Name("Route" + number))
                .filter(free -> context.catalog().routes().find(free).isEmpty())
                .findFirst()
                .orElseThrow();
        return Remedy.statement("CREATE ROUTE %s WITH SERVICE_NAME = N%s%s, ADDRESS = %s"
                .formatted(
                        name,
                        QualifiedName.literal(service),
                        instance == null ? "" : ", BROKER_INSTANCE = " + QualifiedName.literal(instance),
                        QualifiedName.literal(address)));
    }
}
