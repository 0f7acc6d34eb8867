package dev.parley.engine.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leases that tell other nodes which queues have consumers that fetch ahead. Thread-safe.
 *
 * <p>The messages of such a consumer are unlocked for a moment at each of its commits. A queue has one lease, which any
 * node renews.
 */
public final class PrefetchLeases {
    private static final Logger LOG = LoggerFactory.getLogger(PrefetchLeases.class);
    private static final long TERM_MILLIS = 60_000;

    private final Leases leases;

    /** When this node last renewed the lease of each queue, by its own clock. */
    private final Map<Integer, Long> renewedAt = new ConcurrentHashMap<>();

    public PrefetchLeases(Leases leases) {
        this.leases = leases;
    }

    /** Call before a consumer's messages are unlocked. */
    public void renewIfDue(int queue) {
        if (!leases.store().servesSeveralNodes()) {
            return;
        }
        long now = leases.clock().millis();
        renewedAt.values().removeIf(at -> Math.abs(now - at) >= NodeLeases.RENEW_MILLIS);
        if (renewedAt.containsKey(queue)) {
            return;
        }
        try {
            leases.hold(idOf(queue), leases.time().now() + TERM_MILLIS);
            renewedAt.put(queue, now);
        } catch (BrokerException e) {
            LOG.debug("The lease of a queue's remote consumers is renewed at their next commit.", e);
        }
    }

    public boolean isHeld(int queue) {
        return leases.holderOf(idOf(queue), leases.time().now()).isPresent();
    }

    private static UUID idOf(int queue) {
        return UUID.nameUUIDFromBytes(("prefetch/" + queue).getBytes(UTF_8));
    }
}
