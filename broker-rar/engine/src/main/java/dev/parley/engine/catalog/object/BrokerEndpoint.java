package dev.parley.engine.catalog.object;

import dev.parley.engine.catalog.name.Name;
import org.jspecify.annotations.Nullable;

/**
 * The Service Broker endpoint of CREATE ENDPOINT, through which brokers connect. A broker has at most one.
 *
 * @param ip null for all of the machine's addresses
 * @param certificate the id of the certificate that it presents; null only if encryption is disabled
 */
public record BrokerEndpoint(
        int id,
        Name name,
        State state,
        int port,
        @Nullable String ip,
        @Nullable Integer certificate,
        Encryption encryption,
        boolean forwarding,
        int forwardMegabytes)
        implements CatalogObject {

    public static final int DEFAULT_FORWARD_MEGABYTES = 10;

    /** The names are a stored format. */
    public enum State {
        STARTED,
        STOPPED,
        DISABLED
    }

    /** SUPPORTED acts as REQUIRED. The names are a stored format. */
    public enum Encryption {
        REQUIRED,
        SUPPORTED,
        DISABLED
    }

    public static boolean isPort(int port) {
        return port >= 1 && port <= 65535;
    }
}
