package dev.parley.engine.provider;

import dev.parley.postgres.script.Schema;
import java.nio.file.Path;

/** Where a broker keeps its state. No text form holds a secret. */
public sealed interface StoreLocation {

    /** Equal for two locations that are the same store. */
    String identity();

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
    record Url(DatabaseLogin login, Schema schema, int maxConnections) implements StoreLocation {
        @Override
        public String identity() {
            return login + " " + schema.name();
        }
    }

    /** PostgreSQL, over the application's datasource. */
    record Datasource(String name, Schema schema) implements StoreLocation {
        @Override
        public String identity() {
            return name + " " + schema.name();
        }
    }
}
