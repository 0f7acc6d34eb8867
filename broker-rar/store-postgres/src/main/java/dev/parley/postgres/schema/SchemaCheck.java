package dev.parley.postgres.schema;

import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.Migration;
import dev.parley.postgres.script.Routines;
import dev.parley.postgres.script.Schema;
import dev.parley.postgres.script.Scripts;
import dev.parley.postgres.script.Scripts.Part;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the tables, functions and other objects that a broker needs with those in its schema. */
final class SchemaCheck {

    /** The tables, with their indexes and sequences. */
    static final List<Part> TABLES = Scripts.createdBy(Scripts.read("tables.sql", "tables-2.sql"));

    private static final String PRESENT = """
            SELECT DISTINCT name, logged FROM (
                SELECT relname::text, relpersistence = 'p', relnamespace FROM pg_class
                UNION ALL SELECT proname || '()', true, pronamespace FROM pg_proc) o(name, logged, place)
            WHERE place = (SELECT oid FROM pg_namespace WHERE nspname = ?)""";

    private final String suffix;

    /** Whether each object is logged, by its name. */
    private final Map<String, Boolean> present;

    SchemaCheck(Sql sql, Schema schema) throws SQLException {
        suffix = Routines.suffix(schema);
        present = sql.list(row -> Map.entry(row.getString(1), row.getBoolean(2)), PRESENT, schema.name()).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /**
     * Whether the schema holds or held a broker. A few matching names prove nothing, as other programs use names such
     * as "note" too.
     */
    boolean showsBroker() {
        return hasBrokerTable()
                || hasRoutines()
                || tablesOf(1).filter(this::has).count() > tablesOf(1).count() / 4;
    }

    boolean hasBrokerTable() {
        return present.containsKey("broker");
    }

    /** Whether the routines of this release were installed under this schema's name. */
    boolean hasRoutines() {
        return routines().anyMatch(this::has);
    }

    /** The first object that a store of this format needs and lacks, such as "table message". */
    Optional<String> firstMissing(int format) {
        return Stream.concat(tablesOf(format), hasRoutines() ? routines() : Stream.empty())
                .filter(part -> !has(part))
                .findFirst()
                .map(Part::toString);
    }

    Optional<String> firstUnlogged() {
        return TABLES.stream()
                .filter(part -> !present.getOrDefault(part.name(), true))
                .findFirst()
                .map(Part::toString);
    }

    /** The first existing object that has a name which a new broker needs. */
    Optional<String> firstInTheWay() {
        return TABLES.stream().filter(this::has).findFirst().map(Part::toString);
    }

    /** The tables, indexes and sequences of a format. */
    static Stream<Part> tablesOf(int format) {
        List<Migration> later = Migration.after(format);
        List<Part> added = later.stream()
                .flatMap(migration -> Scripts.createdBy(migration.script()).stream())
                .toList();
        return Stream.concat(
                TABLES.stream().filter(part -> !added.contains(part)),
                later.stream().flatMap(migration -> migration.removes().stream()));
    }

    private Stream<Part> routines() {
        return Routines.PARTS.stream().map(part -> new Part(part.kind(), part.name() + suffix));
    }

    private boolean has(Part part) {
        return present.containsKey(part.kind().equals("function") ? part.name() + "()" : part.name());
    }
}
