package dev.parley.postgres.script;

import dev.parley.engine.provider.StoreLocation;
import org.jspecify.annotations.Nullable;

/** The PostgreSQL schema that holds one broker. Parley's SQL is written for one named {@code parley}. */
public record Schema(String name) {

    public static final Schema DEFAULT = new Schema(StoreLocation.DEFAULT_SCHEMA);

    public static final int FORMAT = Migration.ALL.size() + 1;

    public static final String DATABASE_ID = "(SELECT oid FROM pg_database WHERE datname = current_database())";

    public Schema {
        name = StoreLocation.schemaName(name);
    }

    /** A script that creates the schema and all that is in it, for a DBA to run. */
    public String ddl() {
        return "-- Parley's tables, format " + FORMAT
                + ". Run this as the role that Parley connects as, or SET ROLE to it.\n" + "BEGIN;\n\n" + creation()
                + ";\n\n" + objects() + "\nCOMMIT;\n";
    }

    /** As {@link #qualify}, and gives the routines in it the names under which they are installed. */
    public String sql(String statement) {
        return qualify(Routines.withInstalledNames(statement, this));
    }

    /** Replaces the schema name {@code parley} in a statement with this one. */
    public String qualify(String statement) {
        return equals(DEFAULT) ? statement : statement.replace("parley.", '"' + name + "\".");
    }

    /**
     * The statement that creates the schema. IF NOT EXISTS would need the right to create schemas even when there is
     * nothing to do.
     */
    public String creation() {
        return "DO $$ BEGIN IF to_regnamespace('\"%1$s\"') IS NULL THEN CREATE SCHEMA \"%1$s\"; END IF; END $$"
                .formatted(name);
    }

    /** Creates all that is in a new broker's schema. */
    public String objects() {
        return sql(Scripts.read("tables.sql", "tables-2.sql") + "\n" + recordingLocation(null) + ";\n\n"
                + Routines.SCRIPT);
    }

    /**
     * The statement that records where the tables are, for {@code RestoreDetector}. It copies the writer's id from
     * xmin, as under a savepoint no function returns that id.
     */
    public static String recordingLocation(@Nullable Long cluster) {
        return """
                DO $$ BEGIN
                    INSERT INTO parley.home VALUES (true, 'parley.home'::regclass, '', %s, %s)
                        ON CONFLICT (one) DO UPDATE
                        SET table_id = excluded.table_id, cluster = excluded.cluster, database_id = excluded.database_id;
                    UPDATE parley.home SET written_by = xmin::text;
                END $$""".formatted(cluster, DATABASE_ID);
    }
}
