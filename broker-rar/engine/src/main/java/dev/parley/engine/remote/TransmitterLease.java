package dev.parley.engine.remote;

import dev.parley.engine.node.Leases;
import dev.parley.engine.node.TransportSettings;
import java.util.UUID;

/**
 * Lets one node at a time transmit. It only saves effort: while two believe that they hold it, the far broker drops the
 * duplicates.
 */
public final class TransmitterLease {
    private static final UUID ID = new UUID(0, 1);

    private final Leases leases;
    private final TransportSettings settings;
    private boolean held;
    private long checkedAt;

    public TransmitterLease(Leases leases, TransportSettings settings) {
        this.leases = leases;
        this.settings = settings;
    }

    boolean isHeld() {
        long now = leases.clock().millis();
        long term = settings.leaseTime();
        if (leases.store().servesSeveralNodes() && Math.abs(now - checkedAt) >= term / 4) {
            long storeTime = leases.time().now();
            held = isFree(storeTime);
            if (held) {
                leases.hold(ID, storeTime + term);
            }

            checkedAt = now;
        }
        return held || !leases.store().servesSeveralNodes();
    }

    /** Lets another node take over at once. */
    void release() {
        if (held) {
            held = false;
            if (isFree(leases.time().now())) {
                leases.remove(ID);
            }
        }
    }

    private boolean isFree(long storeTime) {
        return leases.holderOf(ID, storeTime).map(leases.node()::equals).orElse(true);
    }
}
