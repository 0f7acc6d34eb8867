package dev.parley.postgres.schema;

import dev.parley.postgres.script.Migration;
import dev.parley.postgres.script.Routines;
import dev.parley.postgres.script.Schema;
import dev.parley.postgres.script.StableViews;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The SQL that brings a schema's tables and routines up to date. A node and a DBA run the same text.
 *
 * @param from the format that the tables have
 */
public record MigrationScript(Schema schema, int from, boolean lacksRoutines) {

    /** The state that the script raises if it has to wait. A lock timeout has the same one. */
    static final String MUST_WAIT = "55P03";

    // The node table is left out, as nodes that wait for the migration go on writing to it.
    private static final String TABLES = Stream.concat(SchemaCheck.TABLES.stream(), SchemaCheck.tablesOf(1))
            .distinct()
            .filter(part -> part.kind().equals("table") && !part.name().equals("node"))
            .map(table -> "to_regclass('parley." + table.name() + "')")
            .collect(Collectors.joining(", ", "ARRAY[", "]"));

    /** Finds the locks of other transactions on those tables. */
    private static final String LOCKS = "pg_locks held WHERE held.granted AND held.relation = ANY (" + TABLES + ")"
            + " AND held.database = (SELECT oid FROM pg_database WHERE datname = current_database())";

    /**
     * Finds what a change of the tables must wait for: older nodes, and prepared transactions, which keep their locks
     * and may add rows of the old format.
     */
    static final String OBSTACLES = """
            SELECT format('node %%s of an older release to stop', coalesce(quote_literal(coalesce(name, shared_name)), number::text)) AS obstacle,
                seen_at::text AS heartbeat
            FROM parley.node WHERE format < %d AND seen_at BETWEEN now() - interval '10 s' AND now() + interval '10 s'
            UNION ALL
            SELECT format('prepared transaction %%L to be committed or rolled back', gid), NULL
            FROM pg_prepared_xacts p JOIN pg_locks own ON own.transactionid = p.transaction AND own.granted
            WHERE own.virtualtransaction IN (SELECT virtualtransaction FROM %s)
            ORDER BY 1""".formatted(Schema.FORMAT, LOCKS);

    /** Finds the transactions that may have made one of the script's locks time out. */
    static final String LOCK_HOLDERS =
            "SELECT DISTINCT format('the transaction of PostgreSQL process %s to end', pid) FROM " + LOCKS
                    + " AND pid <> pg_backend_pid() ORDER BY 1";

    // The new objects get the owner of the old, whoever runs the script.
    private static final String START = Installer.LOCK_INSTALLATION + ";\n" + """
            SET LOCAL lock_timeout = '3 s';
            SET LOCAL client_min_messages = warning;
            SELECT set_config('role', pg_get_userbyid(relowner), true) FROM pg_class
                WHERE oid = 'parley.broker'::regclass AND has_schema_privilege(relowner, relnamespace, 'CREATE');

            """;

    private static final String PRECONDITIONS = """
            DO $$
            DECLARE
                waits text;
                locked regclass;
            BEGIN
                IF (SELECT format FROM parley.broker) <> %d THEN
                    RAISE 'This script is for format %1$d, which the schema does not have. Nothing was changed.';
                END IF;
                SELECT string_agg(obstacle, ', and for ') INTO waits FROM (%s) obstacles;
                IF waits IS NOT NULL THEN
                    RAISE SQLSTATE '%s' USING MESSAGE = 'Nothing was changed. The migration waits for ' || waits || '.';
                END IF;
                FOREACH locked IN ARRAY array_remove(%s, NULL) LOOP
                    EXECUTE 'LOCK TABLE ' || locked || ' IN EXCLUSIVE MODE';
                END LOOP;
            END $$;

            """;

    boolean changesTables() {
        return from < Schema.FORMAT;
    }

    boolean isEmpty() {
        return !changesTables() && !lacksRoutines;
    }

    /** The script, to be run in the caller's transaction. See {@link Routines#removalOfOthers} for {@code byNode}. */
    String statements(boolean byNode) {
        String preconditions = changesTables() ? PRECONDITIONS.formatted(from, OBSTACLES, MUST_WAIT, TABLES) : "";
        String migrations = Migration.after(from).stream()
                .map(migration -> migration.script() + "UPDATE parley.broker SET format = " + migration.to() + ";\n\n")
                .collect(Collectors.joining());
        return String.join(
                "\n",
                schema.qualify(START + preconditions),
                Routines.removalOfOthers(schema, byNode),
                schema.qualify(changesTables() ? StableViews.detachment() + "\n" + migrations : ""),
                Routines.installation(schema));
    }

    public String forDba() {
        if (isEmpty()) {
            return "-- The tables and functions of schema %s are up to date.\n".formatted(schema.name());
        }
        return "-- Brings Parley's schema %s from format %d to format %d, with the functions of this release. Run it as\n"
                        .formatted(schema.name(), from, Schema.FORMAT)
                + "-- the owner of the tables, or as a member of that role.\nBEGIN;\n\n" + statements(false)
                + "\nCOMMIT;\n";
    }
}
