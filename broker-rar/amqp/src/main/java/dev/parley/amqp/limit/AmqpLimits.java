package dev.parley.amqp.limit;

import dev.parley.engine.model.Content;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.runtime.config.NamedValues;
import dev.parley.runtime.config.Settings;
import java.time.Duration;

/**
 * The limits of the AMQP port.
 *
 * @param largestMessage the most bytes of an encoded message
 * @param receivers how many consumers may have unsettled messages at once
 */
public record AmqpLimits(Duration idleTimeout, int connections, int largestMessage, int receivers) {
    public static final int LARGEST_FRAME = 32 << 10;

    /** Sessions and links together. It is also the most transactions that a connection may have open. */
    public static final int ENDPOINTS_PER_CONNECTION = 512;

    /** The sessions and links of all connections are limited to this many for each connection that is allowed. */
    private static final int ENDPOINTS_ON_AVERAGE = 32;

    /** A server's listeners run on the same pool, which has 50 threads in WildFly. */
    public static final int WORKERS = 24;

    public static final Duration SIGN_ON_TIME = Duration.ofSeconds(10);

    /** A message is copied several times between the socket and the store, and the application needs most of the heap. */
    private static final int MESSAGES_IN_HEAP = 32;

    /** The size of a datasource's pool in WildFly, unless it is set. */
    private static final int USUAL_POOL = 20;

    public static AmqpLimits of(Settings settings, long heap) {
        NamedValues values = settings.values().all();
        return new AmqpLimits(
                Duration.ofMillis(values.number("amqpIdleTimeout", 60_000, 500, Integer.MAX_VALUE)),
                values.number("amqpMaxConnections", 256, 1, 100_000),
                (int) Math.min(
                        (long) settings.limits().maxBodySize() + Content.MAX_ENVELOPE_SIZE, heap / MESSAGES_IN_HEAP),
                receivers(settings));
    }

    /** The most bytes of a body that is a list or a map. */
    public int largestStructure() {
        return largestMessage / 8;
    }

    /** How many connections may wait for a lock. Each takes a worker and a store connection, which the lock's holder needs too. */
    public int lockWaits() {
        return Math.max(1, Math.min(WORKERS, receivers) / 2);
    }

    public int endpoints() {
        return Math.max(ENDPOINTS_PER_CONNECTION, connections * ENDPOINTS_ON_AVERAGE);
    }

    /** Each takes one of PostgreSQL's connections, so they get half of those and leave the rest to senders and beans. */
    private static int receivers(Settings settings) {
        if (settings.location() instanceof StoreLocation.Directory) {
            return Integer.MAX_VALUE;
        }
        int pool = settings.location() instanceof StoreLocation.Url url
                ? url.maxConnections()
                : settings.values().all().number("maxConnections", USUAL_POOL, 1, 10_000);
        return Math.max(1, pool / 2);
    }
}
