package dev.parley.engine.catalog;

import dev.parley.BrokerException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes, the listener and the remote service bindings of a {@link Draft}. */
public final class Routing {

    private static final int MAX_ADDRESS = 256;

    private final Draft draft;
    private final Shelf<Name, Route> routes;
    private final Shelf<Name, Listener> listeners;
    private final Shelf<Name, Binding> bindings;

    Routing(Draft draft, Definitions from) {
        this.draft = draft;
        routes = new Shelf<>("route", from.all(Route.class), Route::name);
        listeners = new Shelf<>("endpoint", from.all(Listener.class), Listener::name);
        bindings = new Shelf<>("remote service binding", from.all(Binding.class), Binding::name);
    }

    public Shelf<Name, Route> routes() {
        return routes;
    }

    public Shelf<Name, Listener> listeners() {
        return listeners;
    }

    public Shelf<Name, Binding> bindings() {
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

    /** The id that {@code wanted} has is ignored. */
    public void createListener(Listener wanted) {
        for (Listener other : listeners.all()) {
            if (!other.name().equals(wanted.name())) {
                throw new BrokerException(
                        9693,
                        "Endpoint " + wanted.name()
                                + " cannot be created, because a broker has one endpoint and this one has "
                                + other.name() + ". Alter or drop that.");
            }
        }
        listeners.add(checked(new Listener(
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

    public void alterListener(Listener changed) {
        listeners.replace(checked(changed));
    }

    public void dropListener(Listener listener) {
        listeners.remove(listener);
    }

    public void createBinding(Name name, String service, int user, boolean anonymous) {
        bindings.add(checked(new Binding(draft.newId(name), name, Bounds.farService(service), user, anonymous)));
    }

    public void alterBinding(Binding changed) {
        bindings.replace(checked(changed));
    }

    public void dropBinding(Binding binding) {
        bindings.remove(binding);
    }

    Stream<Defined> objects() {
        return Stream.of(routes.all(), listeners.all(), bindings.all()).flatMap(List::stream);
    }

    private static Route checked(Route route) {
        requireSize(route, "SERVICE_NAME", route.service(), MAX_ADDRESS);
        requireSize(route, "BROKER_INSTANCE", route.instance(), MAX_ADDRESS / 2);
        requireSize(route, "ADDRESS", route.address(), MAX_ADDRESS);
        String subject = "Route " + route.name();
        if (!route.hasValidAddress()) {
            throw new BrokerException(
                    9744,
                    subject + " has the ADDRESS '" + route.address()
                            + "'. Give 'LOCAL', 'TRANSPORT' or 'TCP://host:port', with a port up to 65535 and an IPv6 address in brackets.");
        }
        if (route.instance() != null && route.service() == null) {
            throw new BrokerException(9662, subject + " has a BROKER_INSTANCE, so it needs a SERVICE_NAME too.");
        }
        if (route.isTransport() && route.service() != null) {
            throw new BrokerException(
                    9745,
                    subject
                            + " has the ADDRESS 'TRANSPORT', which is for every service whose name starts with an address. Leave SERVICE_NAME out.");
        }
        return route;
    }

    private static void requireSize(Route route, String clause, @Nullable String value, int most) {
        if (value != null && (value.isBlank() || value.length() > most || value.indexOf(0) >= 0)) {
            throw new BrokerException(
                    value.isBlank() ? 9659 : 9660,
                    "%s of route %s has %d characters. Give 1 to %d, not all blank and none of them NUL."
                            .formatted(clause, route.name(), value.length(), most));
        }
    }

    private Listener checked(Listener listener) {
        String subject = "Endpoint " + listener.name();
        if (!Listener.isPort(listener.port())) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    subject + " has LISTENER_PORT " + listener.port() + ". Give 1 to 65535.");
        }
        Integer id = listener.certificate();
        if (id == null && listener.encryption() != Listener.Encryption.DISABLED) {
            throw new BrokerException(
                    28055,
                    subject
                            + " has no certificate, and Parley has no Windows authentication. Add AUTHENTICATION = CERTIFICATE name, or ENCRYPTION = DISABLED for clear text with no authentication.");
        }
        if (id != null) {
            requireFit(listener, draft.keys().certificates().byId(id));
        }
        return listener;
    }

    static void requireFit(Listener listener, Certificate certificate) {
        if (listener.encryption() != Listener.Encryption.DISABLED
                && (!certificate.hasPrivateKey() || certificate.keyNeedsPassword())) {
            throw new BrokerException(
                    28055,
                    "Endpoint " + listener.name() + " needs the private key of " + certificate
                            + ", encrypted by the master key and not by a password. Give the endpoint a certificate that has one.");
        }
    }

    private Binding checked(Binding binding) {
        if (binding.user() == Access.PUBLIC) {
            throw new BrokerException(
                    28083,
                    "Remote service binding " + binding.name()
                            + " names the role public, which cannot own a certificate. Name the user that owns the far service's certificate.");
        }
        for (Binding other : bindings.all()) {
            if (!other.name().equals(binding.name()) && other.service().equals(binding.service())) {
                throw new BrokerException(
                        9619,
                        "Service '" + binding.service() + "' has the remote service binding " + other.name()
                                + " already. Alter or drop that one.");
            }
        }
        return binding;
    }
}
