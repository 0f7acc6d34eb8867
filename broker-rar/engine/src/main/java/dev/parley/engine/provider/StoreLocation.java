package dev.parley.engine.provider;

import dev.parley.BrokerException;
import java.nio.file.Path;
import java.util.Locale;

/** Where a broker keeps its state. No text form holds a secret. */
public sealed interface StoreLocation {

    String DEFAULT_SCHEMA = "parley";

    /** Equal for two locations that are the same store. */
    String identity();

    /** Checks a schema's name, and puts it in lower case, as the database does with a name without quotes. */
    static String schemaName(String name) {
        if (!name.matches("[A-Za-z_][A-Za-z0-9_-]{0,62}")) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The setting 'schema' is '" + name
                            + "'. Give up to 63 letters, digits, underscores and hyphens, with no digit or hyphen first.");
        }
        return name.toLowerCase(Locale.ROOT);
    }

    /** The embedded store. */
    record Directory(Path path) implements StoreLocation {
        public Directory {
            path = path.toAbsolutePath().normalize();
        }

        @Override
        public String identity() {
            return path.toString();
        }
    }

    /** PostgreSQL, over Parley's own connections. */
    record Url(DatabaseLogin login, String schema, int maxConnections) implements StoreLocation {
        public Url {
            schema = schemaName(schema);
        }

        @Override
        public String identity() {
            return login + " " + schema;
        }
    }

    /** PostgreSQL, over the application's datasource. */
    record Datasource(String name, String schema) implements StoreLocation {
        public Datasource {
            schema = schemaName(schema);
        }

        @Override
        public String identity() {
            return name + " " + schema;
        }
    }
}
