package dev.parley.admin.diagnosis;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.engine.remote.TransmissionChecks;
import java.time.Duration;

/**
 * What the checks of one diagnosis share.
 *
 * @param patience how long something may last and still count as normal work
 * @param openedForCommand whether this node was opened only for the diagnosis, and so may lack the servers' port and
 *     keys
 */
record CheckContext(BrokerInspector broker, Catalog catalog, long now, Duration patience, boolean openedForCommand) {

    boolean isOverdue(Duration age) {
        return age.compareTo(patience) >= 0;
    }

    /** Whatever began at or before this time, in epoch milliseconds, is overdue. */
    long overdueSince() {
        return now - patience.toMillis();
    }

    TransmissionChecks transmissionChecks() {
        return broker.transmissions().checks();
    }

    /** A length of time, roughly. */
    static String roughly(Duration time) {
        if (time.toMinutes() < 2) {
            return Math.max(0, time.toSeconds()) + " s";
        }
        if (time.toHours() < 2) {
            return time.toMinutes() + " minutes";
        }
        return time.toDays() < 2 ? time.toHours() + " hours" : time.toDays() + " days";
    }

    Router router() {
        return broker.node().router(catalog);
    }
}
