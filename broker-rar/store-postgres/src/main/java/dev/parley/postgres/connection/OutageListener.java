package dev.parley.postgres.connection;

import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.SQLException;

/**
 * Evicts all pooled connections at an outage, which breaks them all. This also saves a stack trace in the log for each.
 */
record OutageListener(Runnable evictAll) implements SQLExceptionOverride {

    @java.lang.Override
    public SQLExceptionOverride.Override adjudicate(SQLException failure) {
        if (!Faults.isOutage(failure)) {
            return SQLExceptionOverride.Override.CONTINUE_EVICT;
        }
        evictAll.run();
        return SQLExceptionOverride.Override.DO_NOT_EVICT;
    }
}
