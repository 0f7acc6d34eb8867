package dev.parley.engine.catalog.edit;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.name.DefinitionLimits;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.RemoteServiceBinding;
import dev.parley.engine.catalog.object.Route;
import dev.parley.engine.error.ErrorNumber;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes, the broker endpoint and the remote service bindings of a {@link Draft}. */
public final class Routing {

    private static final int MAX_ADDRESS = 256;

    private final Draft draft;
    private final DraftIndex<Name, Route> routes;
    private final DraftIndex<Name, BrokerEndpoint> endpoints;
    private final DraftIndex<Name, RemoteServiceBinding> bindings;
    private final Lookup<String, RemoteServiceBinding> bindingsByService;

    Routing(Draft draft, Definitions from) {
        this.draft = draft;
        routes = new DraftIndex<>(draft, "route", from.all(Route.class), Route::name);
        endpoints = new DraftIndex<>(draft, "endpoint", from.all(BrokerEndpoint.class), BrokerEndpoint::name);
        bindings = new DraftIndex<>(
                draft, "remote service binding", from.all(RemoteServiceBinding.class), RemoteServiceBinding::name);
        bindingsByService = bindings.lookup(binding -> Stream.of(binding.service()));
    }

    public DraftIndex<Name, Route> routes() {
        return routes;
    }

    public DraftIndex<Name, BrokerEndpoint> endpoints() {
        return endpoints;
    }

    public DraftIndex<Name, RemoteServiceBinding> bindings() {
        return bindings;
    }

    public void createRoute(
            Name name, @Nullable String service, @Nullable String instance, long expiresAt, String address) {
        routes.add(checked(new Route(draft.newId(name), name, service, instance, expiresAt, address)));
    }

    public void alterRoute(Route changed) {
        routes.replace(checked(changed));
    }

    public void dropRoute(Route route) {
        routes.remove(route);
    }

    /** The id of {@code wanted} is ignored. */
    public void createEndpoint(BrokerEndpoint wanted) {
        for (BrokerEndpoint other : endpoints.all()) {
            if (!other.name().equals(wanted.name())) {
                throw new BrokerException(
                        ErrorNumber.ENDPOINT_EXISTS,
                        "Endpoint " + wanted.name()
                                + " cannot be created, because a broker has one endpoint and this one has "
                                + other.name() + ". Alter or drop that.");
            }
        }
        endpoints.add(checked(new BrokerEndpoint(
                draft.newId(wanted.name()),
                wanted.name(),
                wanted.state(),
                wanted.port(),
                wanted.ip(),
                wanted.certificate(),
                wanted.encryption(),
                wanted.forwarding(),
                wanted.forwardMegabytes())));
    }

    public void alterEndpoint(BrokerEndpoint changed) {
        endpoints.replace(checked(changed));
    }

    public void dropEndpoint(BrokerEndpoint endpoint) {
        endpoints.remove(endpoint);
    }

    public void createBinding(Name name, String service, int user, boolean anonymous) {
        bindings.add(checked(new RemoteServiceBinding(
                draft.newId(name), name, DefinitionLimits.farService(service), user, anonymous)));
    }

    public void alterBinding(RemoteServiceBinding changed) {
        bindings.replace(checked(changed));
    }

    public void dropBinding(RemoteServiceBinding binding) {
        bindings.remove(binding);
    }

    private static Route checked(Route route) {
        requireSize(route, "SERVICE_NAME", route.service(), MAX_ADDRESS);
        requireSize(route, "BROKER_INSTANCE", route.instance(), MAX_ADDRESS / 2);
        requireSize(route, "ADDRESS", route.address(), MAX_ADDRESS);
        String subject = "Route " + route.name();
        if (!route.hasValidAddress()) {
            throw new BrokerException(
                    ErrorNumber.BAD_ROUTE_ADDRESS,
                    subject + " has the ADDRESS '" + route.address()
                            + "'. Give 'LOCAL', 'TRANSPORT' or 'TCP://host:port', with a port up to 65535 and an IPv6 address in brackets.");
        }
        if (route.instance() != null && route.service() == null) {
            throw new BrokerException(
                    ErrorNumber.INSTANCE_WITHOUT_SERVICE,
                    subject + " has a BROKER_INSTANCE, so it needs a SERVICE_NAME too.");
        }
        if (route.isTransport() && route.service() != null) {
            throw new BrokerException(
                    ErrorNumber.TRANSPORT_ROUTE_WITH_SERVICE,
                    subject
                            + " has the ADDRESS 'TRANSPORT', which is for every service whose name starts with an address. Leave SERVICE_NAME out.");
        }
        return route;
    }

    private static void requireSize(Route route, String clause, @Nullable String value, int most) {
        if (value != null && (value.isBlank() || value.length() > most || value.indexOf(0) >= 0)) {
            throw new BrokerException(
                    value.isBlank() ? ErrorNumber.ROUTE_VALUE_EMPTY : ErrorNumber.ROUTE_VALUE_TOO_LONG,
                    "%s of route %s has %d characters. Give 1 to %d, not all blank and none of them NUL."
                            .formatted(clause, route.name(), value.length(), most));
        }
    }

    private BrokerEndpoint checked(BrokerEndpoint endpoint) {
        String subject = "Endpoint " + endpoint.name();
        if (!BrokerEndpoint.isPort(endpoint.port())) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    subject + " has LISTENER_PORT " + endpoint.port() + ". Give 1 to 65535.");
        }
        Integer id = endpoint.certificate();
        if (id == null && endpoint.encryption() != BrokerEndpoint.Encryption.DISABLED) {
            throw new BrokerException(
                    ErrorNumber.ENDPOINT_NEEDS_CERTIFICATE,
                    subject
                            + " has no certificate, and Parley has no Windows authentication. Add AUTHENTICATION = CERTIFICATE name, or ENCRYPTION = DISABLED for clear text with no authentication.");
        }
        if (id != null) {
            requireFit(endpoint, draft.keys().certificates().byId(id));
        }
        return endpoint;
    }

    static void requireFit(BrokerEndpoint endpoint, Certificate certificate) {
        if (endpoint.encryption() != BrokerEndpoint.Encryption.DISABLED
                && (!certificate.hasPrivateKey() || certificate.keyNeedsPassword())) {
            throw new BrokerException(
                    ErrorNumber.ENDPOINT_NEEDS_CERTIFICATE,
                    "Endpoint " + endpoint.name() + " needs the private key of " + certificate
                            + ", encrypted by the master key and not by a password. Give the endpoint a certificate that has one.");
        }
    }

    private RemoteServiceBinding checked(RemoteServiceBinding binding) {
        if (binding.user() == Principal.PUBLIC_ID) {
            throw new BrokerException(
                    ErrorNumber.BINDING_TO_ROLE,
                    "Remote service binding " + binding.name()
                            + " names the role public, which cannot own a certificate. Name the user that owns the far service's certificate.");
        }
        for (RemoteServiceBinding other :
                bindingsByService.all(binding.service()).toList()) {
            if (!other.name().equals(binding.name())) {
                throw new BrokerException(
                        ErrorNumber.BINDING_EXISTS,
                        "Service '" + binding.service() + "' has the remote service binding " + other.name()
                                + " already. Alter or drop that one.");
            }
        }
        return binding;
    }
}
