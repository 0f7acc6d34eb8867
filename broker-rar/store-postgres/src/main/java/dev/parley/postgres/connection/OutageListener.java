package dev.parley.postgres.connection;

import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.SQLException;

/** An outage spoils every connection. Dropping them together also spares the log a stack trace for each. */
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
