package dev.parley.sqlite.connection;

import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** Opens connections without DriverManager, whose registry would keep a redeployed adapter's classes alive. */
final class SqliteDriver {

    private static final String CONNECTION_CLASS = "org.sqlite.jdbc4.JDBC4Connection";

    private SqliteDriver() {}

    static Connection connect(Path file, boolean readOnly) throws SQLException {
        Properties properties = new Properties();
        // Otherwise the driver runs one more query after each INSERT.
        properties.setProperty("jdbc.get_generated_keys", "false");
        // As a URI, so that a '?' in a directory's name is not taken for the start of options.
        String name = "file:" + file.toUri().getRawPath() + (readOnly ? "?mode=ro" : "");
        try {
            return Class.forName(CONNECTION_CLASS, true, DriverLoader.get())
                    .asSubclass(Connection.class)
                    .getConstructor(String.class, String.class, Properties.class)
                    .newInstance("jdbc:sqlite:" + name, name, properties);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new SQLException(
                    "The SQLite driver cannot be loaded. Put org.xerial:sqlite-jdbc on the class path.", e);
        }
    }
}
