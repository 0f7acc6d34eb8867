package dev.parley.postgres.request;

import dev.parley.postgres.connection.DriverExtension;
import dev.parley.postgres.connection.Sql;
import java.sql.SQLException;

/**
 * Tells without a round trip that the application has made no request for a dialog in its transaction. Otherwise each
 * SEND on a shared datasource would have to ask.
 *
 * <p>The server reports the changes of a few settings to the driver. So each request turns one of those on until the end
 * of its transaction. That one concerns only later transactions, so it has no other effect.
 */
final class OwnRequests {

    private static final String SETTING = "default_transaction_read_only";

    private OwnRequests() {}

    /** Always true on PostgreSQL 13, which does not report the setting, and behind a pooler, which might not. */
    static boolean mayExist(Sql sql) throws SQLException {
        DriverExtension driver = DriverExtension.of(sql.connection()).orElse(null);
        return driver == null || sql.isPooled() || !"off".equals(driver.reportedSetting(SETTING));
    }
}
