package dev.parley.transport;

import dev.parley.admin.ConnectionInfo;

/**
 * Detects a dead or idle connection, on its event loop. Each end sends heartbeats unasked, so an end that has paused
 * reading is still heard. That end cannot hear the other, so it counts no silence meanwhile. Time is counted in beats,
 * so that a pause of this process is not blamed on the neighbour.
 */
final class LinkHeartbeat {

    enum Status {
        ALIVE,
        SILENT,
        IDLE
    }

    private final NetworkLimits limits;
    private long silentBeats;
    private long idleBeats;
    private long packets;

    LinkHeartbeat(NetworkLimits limits) {
        this.limits = limits;
    }

    void heard() {
        silentBeats = 0;
    }

    Status beat(ConnectionInfo connection) {
        long carried = connection.packetsSent() + connection.packetsReceived();
        boolean busy = carried != packets || connection.sendBacklog() > 0 || connection.isReceivingPaused();
        packets = carried;
        idleBeats = busy ? 0 : idleBeats + 1;
        silentBeats = connection.isReceivingPaused() ? 0 : silentBeats + 1;
        if (silentBeats > limits.silence().dividedBy(limits.pulse())) {
            return Status.SILENT;
        }
        return idleBeats >= limits.idle().dividedBy(limits.pulse()) ? Status.IDLE : Status.ALIVE;
    }
}
