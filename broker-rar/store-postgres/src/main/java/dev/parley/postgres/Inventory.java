package dev.parley.postgres;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The tables, functions and other objects that a broker has in its schema, held against those that are there. */
final class Inventory {

    private static final Pattern CREATED =
            Pattern.compile("(?m)^CREATE (?:UNIQUE )?(TABLE|VIEW|SEQUENCE|TYPE|INDEX|FUNCTION) (?:parley\\.)?(\\w+)");
    private static final String PRESENT = """
            SELECT name FROM (
                SELECT relname::text, relnamespace FROM pg_class
                UNION ALL SELECT proname || '()', pronamespace FROM pg_proc) o(name, place)
            WHERE place = (SELECT oid FROM pg_namespace WHERE nspname = ?)""";

    private record Part(String kind, String name) {

        boolean isFunction() {
            return kind.equals("function");
        }

        @Override
        public String toString() {
            return kind + " " + name;
        }
    }

    private final List<Part> expected = CREATED.matcher(Schema.DEFAULT.objects())
            .results()
            .map(created -> new Part(created.group(1).toLowerCase(Locale.ROOT), created.group(2)))
            .toList();
    private final Set<String> present;

    Inventory(Sql sql, Schema schema) throws SQLException {
        present = Set.copyOf(sql.list(row -> row.getString(1), PRESENT, schema.name()));
    }

    /** Whether there is or was a broker. A few matches show nothing, as others use names such as "charge" too. */
    boolean showsBroker() {
        return hasBrokerTable() || expected.stream().filter(this::has).count() > expected.size() / 4;
    }

    boolean hasBrokerTable() {
        return present.contains("broker");
    }

    /** Such as "table message". */
    Optional<String> firstMissing() {
        return expected.stream().filter(part -> !has(part)).findFirst().map(Part::toString);
    }

    /** What keeps a broker from being created. Functions can share a name. */
    Optional<String> firstInTheWay() {
        return expected.stream()
                .filter(part -> !part.isFunction() && has(part))
                .findFirst()
                .map(Part::toString);
    }

    private boolean has(Part part) {
        return present.contains(part.isFunction() ? part.name() + "()" : part.name());
    }
}
