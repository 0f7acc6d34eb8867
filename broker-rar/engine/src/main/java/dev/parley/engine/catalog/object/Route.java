package dev.parley.engine.catalog.object;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.link.Address;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the messages for a service go. One table serves both outgoing and incoming messages.
 *
 * @param service null for any
 * @param instance null for any
 * @param expiresAt in epoch milliseconds, or {@link #NEVER}
 * @param address {@link #LOCAL}, {@link #TRANSPORT} or {@code TCP://host:port}
 */
public record Route(
        int id,
        Name name,
        @Nullable String service,
        @Nullable String instance,
        long expiresAt,
        String address) implements CatalogObject {

    public static final long NEVER = Long.MAX_VALUE;
    public static final String LOCAL = "LOCAL";
    public static final String TRANSPORT = "TRANSPORT";

    /** The route that a new broker has. */
    public static final Route AUTO_CREATED_LOCAL = new Route(1, new Name("AutoCreatedLocal"), null, null, NEVER, LOCAL);

    private static final int USUAL_PORT = 4022;
    private static final Pattern TCP = Pattern.compile(
            "(?i)TCP://(?:\\[([0-9a-f.]*:[0-9a-f:.]+)]|([\\p{L}\\p{N}_.-]+))(?::(\\d{1,5}))?(/.*)?", Pattern.DOTALL);

    /** Even the route that a broker starts with can be altered and dropped. */
    @Override
    public boolean isBuiltIn() {
        return false;
    }

    public boolean isLocal() {
        return address.equalsIgnoreCase(LOCAL);
    }

    public boolean isTransport() {
        return address.equalsIgnoreCase(TRANSPORT);
    }

    /** The address of a route that is neither LOCAL nor TRANSPORT. */
    public Address tcp() {
        return addressAtStartOf(address).orElseThrow();
    }

    /** The address that a TRANSPORT route takes from a service name such as {@code TCP://host:4022/Orders}. */
    public static Optional<Address> addressAtStartOf(String serviceName) {
        Matcher parts = TCP.matcher(serviceName);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int port = parts.group(3) == null ? USUAL_PORT : Integer.parseInt(parts.group(3));
        return BrokerEndpoint.isPort(port)
                ? Optional.of(new Address(requireNonNullElse(parts.group(1), parts.group(2)), port))
                : Optional.empty();
    }

    public boolean hasValidAddress() {
        return isLocal()
                || isTransport()
                || (addressAtStartOf(address).isPresent() && !address.matches("(?s).*//.*/.+"));
    }
}
