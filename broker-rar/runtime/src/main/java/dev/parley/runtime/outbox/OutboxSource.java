package dev.parley.runtime.outbox;

import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.runtime.config.NamedValues;
import dev.parley.runtime.config.SettingValues;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import javax.naming.NamingException;
import javax.naming.NoInitialContextException;
import javax.sql.DataSource;

/**
 * An outbox table, and the way to its database.
 *
 * @param database what the logs call the database. It holds no secret
 */
public record OutboxSource(String database, TableName table, ConnectionSource connections) {

    /** A server's JNDI names. */
    public interface Names {
        Object lookUp(String name) throws NamingException;
    }

    /** Its label in the metrics. */
    public String name() {
        return table + " in " + database;
    }

    /** Those that the settings name. It checks the settings, and connects to nothing. */
    public static List<OutboxSource> of(SettingValues settings, Names names) {
        NamedValues values = settings.all();
        String outbox = values.text("outbox").map(String::strip).orElse(null);
        if (outbox == null) {
            return List.of();
        }
        TableName table = values.text("outboxTable")
                .map(String::strip)
                .map(TableName::new)
                .orElse(TableName.DEFAULT);
        if (outbox.startsWith("jdbc:")) {
            DatabaseLogin login = new DatabaseLogin(
                    outbox,
                    values.text("outboxUser").orElse(null),
                    settings.secret("outboxPassword").orElse(null));
            if (!DriverConnection.hasDriver(login)) {
                throw values.wrong(
                        "outbox",
                        "is " + login
                                + ", for which the class path has no JDBC driver. Add one, or in a server give the JNDI name of a datasource");
            }
            return List.of(new OutboxSource(login.toString(), table, new DriverConnection(login)));
        }
        // A name with another scheme would make JNDI connect to a directory. It may also be a misspelt URL, with a
        // password.
        List<String> datasources =
                Stream.of(outbox.split(",", -1)).map(String::strip).distinct().toList();
        if (!datasources.stream().allMatch(name -> name.matches("(java:)?[^:]+"))) {
            throw values.wrong(
                    "outbox", "is neither a jdbc: URL nor a list of JNDI names. Give one such as java:/ShopDS");
        }
        return datasources.stream()
                .map(name -> new OutboxSource(name, table, ConnectionSource.of(() -> find(name, names))))
                .toList();
    }

    private static DataSource find(String name, Names names) throws SQLException {
        try {
            if (names.lookUp(name) instanceof DataSource datasource) {
                return datasource;
            }
            throw new SQLException(name + " is not a datasource.");
        } catch (NoInitialContextException e) {
            throw new SQLException(
                    "This program has no JNDI, so it can never find " + name + ". Give the setting outbox a jdbc: URL.",
                    e);
        } catch (NamingException e) {
            throw new SQLException("No datasource is bound at " + name + " yet (" + e + ").", e);
        }
    }
}
