package dev.parley.engine.catalog;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.name.Spelling;
import dev.parley.engine.catalog.object.Route;
import dev.parley.engine.link.Address;
import dev.parley.engine.model.ConversationEndpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a route by Service Broker's rules. The same routes apply to this broker's messages and to those that arrive.
 */
public record Router(Catalog catalog, UUID ownInstance, long now) {
    /** Where a message goes. */
    public sealed interface Way {}

    /** To a service of this broker. */
    public record Here() implements Way {}

    /**
     * To another broker.
     *
     * @param addresses those of the matching routes, starting with the one that is chosen for this dialog
     * @param instance the broker that the dialog or its route names
     */
    public record Via(List<Address> addresses, @Nullable String instance) implements Way {}

    /** No route matches, so the message waits. */
    public record Nowhere(String reason) implements Way {}

    public Way to(ConversationEndpoint.Terms initiator) {
        return to(initiator.farService(), initiator.farBroker(), initiator.conversation());
    }

    public Way to(String service, @Nullable String instance, UUID conversation) {
        List<Route> routes = matching(service, instance, conversation);
        String wanted =
                instance != null || routes.isEmpty() ? instance : routes.get(0).instance();
        boolean local = routes.stream().anyMatch(Route::isLocal) && (wanted == null || isOwn(wanted));
        if (local && catalog.services().find(service).isPresent()) {
            return new Here();
        }
        List<Address> addresses = addresses(routes, service);
        if (!addresses.isEmpty()) {
            Collections.rotate(addresses, -choose(conversation, addresses.size()));
            return new Via(addresses, wanted);
        }
        // A dialog that names this broker stays here even if the service is missing, so that it fails and does not
        // wait.
        return instance != null && isOwn(instance) ? new Here() : new Nowhere(reason(service, wanted, routes, local));
    }

    public boolean isOwn(String instance) {
        return ownInstance.toString().equalsIgnoreCase(instance);
    }

    private List<Route> matching(String service, @Nullable String instance, UUID conversation) {
        List<Route> named = live(service);
        List<Route> found = instance == null ? List.of() : withInstance(named, instance);
        if (found.isEmpty()) {
            found = named.stream().filter(route -> route.instance() == null).toList();
        }
        if (found.isEmpty() && instance == null && !named.isEmpty()) {
            List<String> instances = named.stream()
                    .map(route -> requireNonNull(route.instance()).toLowerCase(Locale.ROOT))
                    .distinct()
                    .sorted()
                    .toList();
            found = withInstance(named, instances.get(choose(conversation, instances.size())));
        }
        return found.isEmpty() ? live(null) : found;
    }

    private List<Route> live(@Nullable String service) {
        return catalog.routesFor(service)
                .filter(route -> route.expiresAt() > now)
                .toList();
    }

    private static List<Route> withInstance(List<Route> routes, String instance) {
        return routes.stream()
                .filter(route -> instance.equalsIgnoreCase(route.instance()))
                .toList();
    }

    private static List<Address> addresses(List<Route> routes, String service) {
        List<Address> addresses = routes.stream()
                .filter(route -> !route.isLocal() && !route.isTransport())
                .map(Route::tcp)
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        if (addresses.isEmpty() && routes.stream().anyMatch(Route::isTransport)) {
            Route.addressAtStartOf(service).ifPresent(addresses::add);
        }
        return addresses;
    }

    // Chooses an index from the conversation id. The count is mixed in, so that the choice of an instance does not
    // decide the choice of its address.
    private static int choose(UUID conversation, int count) {
        return Math.floorMod(conversation.getLeastSignificantBits() >>> count, count);
    }

    private String reason(String service, @Nullable String instance, List<Route> routes, boolean local) {
        String create = "CREATE ROUTE ... WITH SERVICE_NAME = '%s'%s, ADDRESS = 'TCP://host:port'"
                .formatted(
                        service.replace("'", "''"), instance == null ? "" : ", BROKER_INSTANCE = '" + instance + "'");
        String cause;
        if (local) {
            cause =
                    "The target service '%s' does not exist here, and no route leads to another broker.%s Create it, or %s."
                            .formatted(service, catalog.services().spellingHint(service), create);
        } else if (instance != null) {
            cause =
                    "The dialog is for service '%s' on broker instance '%s'. This is '%s', and no route leads there. Use %s."
                            .formatted(service, instance, ownInstance, create);
        } else if (routes.stream().anyMatch(Route::isTransport)) {
            cause =
                    "The route for service '%s' is TRANSPORT, but that name does not start with TCP://host:port. Use %s."
                            .formatted(service, create);
        } else {
            cause = "No route matches service '%s'. Use %s, or 'LOCAL' for a service of this broker."
                    .formatted(service, create);
        }
        return cause + nearMiss(service);
    }

    private String nearMiss(String service) {
        for (Route route : catalog.routes().all()) {
            if (service.equals(route.service()) && route.expiresAt() <= now) {
                return " Route %s expired at %s: ALTER ROUTE with a new LIFETIME revives it."
                        .formatted(route.name(), Instant.ofEpochMilli(route.expiresAt()));
            }
            String routed = route.service();
            if (routed != null && Spelling.looksAlike(service, routed)) {
                return " "
                        + Spelling.difference(
                                "route %s is for '%s', which".formatted(route.name(), routed), routed, service);
            }
        }
        return "";
    }
}
