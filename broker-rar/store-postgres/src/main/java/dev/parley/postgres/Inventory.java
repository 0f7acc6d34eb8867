package dev.parley.postgres;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The tables, functions and other objects that a broker has in its schema, held against those that are there. */
final class Inventory {

    private static final Pattern CREATED =
            Pattern.compile("(?m)^CREATE (?:UNIQUE )?(TABLE|VIEW|SEQUENCE|TYPE|INDEX|FUNCTION) (?:parley\\.)?(\\w+)");
    private static final String PRESENT = """
            SELECT name FROM (
                SELECT relname, relnamespace FROM pg_class UNION ALL SELECT proname, pronamespace FROM pg_proc) o(name, place)
            WHERE place = (SELECT oid FROM pg_namespace WHERE nspname = ?)""";

    private final List<MatchResult> expected =
            CREATED.matcher(Schema.DEFAULT.objects()).results().toList();
    private final Set<String> present;

    Inventory(Sql sql, Schema schema) throws SQLException {
        present = Set.copyOf(sql.list(row -> row.getString(1), PRESENT, schema.name()));
    }

    /** Whether there is no trace of a broker. The schema may have objects of others. */
    boolean isEmpty() {
        return expected.stream().noneMatch(object -> has(object.group(2)));
    }

    boolean has(String name) {
        return present.contains(name);
    }

    /** Such as "table message". */
    Optional<String> firstMissing() {
        return expected.stream()
                .filter(object -> !has(object.group(2)))
                .map(object -> object.group(1).toLowerCase(Locale.ROOT) + " " + object.group(2))
                .findFirst();
    }
}
