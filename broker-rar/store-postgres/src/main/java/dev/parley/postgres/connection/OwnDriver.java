package dev.parley.postgres.connection;

import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * The only way to Parley's own copy of {@link Driver}. Any use of that class, even of a static method, registers it with
 * DriverManager, where it would answer the application's calls and keep an undeployed adapter in memory.
 */
final class OwnDriver {

    static {
        try {
            if (Driver.class.getName().startsWith("dev.parley.") && Driver.isRegistered()) {
                Driver.deregister();
                // The driver's cleaner thread would run for 30 s after the last connection. The property's name is
                // relocated too.
                System.setProperty("pgjdbc.config.cleanup.thread.ttl", "1000");
            }
        } catch (SQLException e) {
            throw new IllegalStateException("Parley's copy of the driver cannot be hidden.", e);
        }
    }

    private OwnDriver() {}

    static java.sql.Driver create() {
        return new Driver();
    }

    /** Null if the URL is malformed, or is another driver's. */
    static @Nullable Properties parseUrl(String url, @Nullable Properties defaults) {
        return Driver.parseURL(url, defaults);
    }
}
