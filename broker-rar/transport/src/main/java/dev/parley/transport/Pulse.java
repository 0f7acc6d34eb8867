package dev.parley.transport;

import dev.parley.admin.ConnectionInfo;

/**
 * Watches a connection that has logged in, on its loop. Each end sends pulses unasked, so one that has stopped reading
 * is still heard; and it does not judge the other's silence meanwhile. Time is counted in beats, so that a pause of
 * this process is not blamed on the neighbour.
 */
final class Pulse {

    enum Finding {
        ALIVE,
        SILENT,
        IDLE
    }

    private final Bounds bounds;
    private long silentBeats;
    private long idleBeats;
    private long packets;

    Pulse(Bounds bounds) {
        this.bounds = bounds;
    }

    void heard() {
        silentBeats = 0;
    }

    Finding beat(ConnectionInfo connection) {
        long carried = connection.packetsSent() + connection.packetsReceived();
        boolean busy = carried != packets || connection.sendBacklog() > 0 || connection.isReceivingPaused();
        packets = carried;
        idleBeats = busy ? 0 : idleBeats + 1;
        silentBeats = connection.isReceivingPaused() ? 0 : silentBeats + 1;
        if (silentBeats > bounds.silence().dividedBy(bounds.pulse())) {
            return Finding.SILENT;
        }
        return idleBeats >= bounds.idle().dividedBy(bounds.pulse()) ? Finding.IDLE : Finding.ALIVE;
    }
}
