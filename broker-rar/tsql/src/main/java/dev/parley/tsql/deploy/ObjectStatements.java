package dev.parley.tsql.deploy;

import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The statements of one deployment about one object: its CREATEs, which must agree, and then its ALTERs. */
final class ObjectStatements {

    private record Entry(DefinitionScript script, Definition statement) {}

    private final List<Entry> entries = new ArrayList<>();

    void add(DefinitionScript script, Definition statement) {
        entries.add(new Entry(script, statement));
        entries.sort(Comparator.comparing(entry -> !entry.statement().creates()));
    }

    /** Refuses CREATEs that give an option different values. */
    void checkAgreement() {
        List<Definition> creates =
                statements().stream().filter(Definition::creates).toList();
        for (int later = 1; later < creates.size(); later++) {
            for (Definition earlier : creates.subList(0, later)) {
                checkAgreement(earlier, creates.get(later));
            }
        }
    }

    /** These statements, grouped by the database that each was written for, in order of first appearance. */
    Map<String, ObjectStatements> byDatabase() {
        Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, ObjectStatements> parts = new LinkedHashMap<>();
        for (Entry entry : entries) {
            String database = entry.script().databases().get(entry.statement().at());
            if (database != null) {
                parts.computeIfAbsent(
                                spellings.computeIfAbsent(database, first -> first), unused -> new ObjectStatements())
                        .entries
                        .add(entry);
            }
        }
        return parts;
    }

    Definition first() {
        return entries.get(0).statement();
    }

    List<Definition> statements() {
        return entries.stream().map(Entry::statement).toList();
    }

    List<DefinitionScript> scripts() {
        return entries.stream().map(Entry::script).distinct().toList();
    }

    /** The statements that come from one of {@link #scripts()}. */
    ObjectStatements in(DefinitionScript script) {
        ObjectStatements part = new ObjectStatements();
        entries.stream().filter(entry -> entry.script().equals(script)).forEach(part.entries::add);
        return part;
    }

    /** The options as they stand after the last statement. */
    Map<String, String> options() {
        Map<String, String> options = new HashMap<>();
        statements().forEach(statement -> options.putAll(statement.options()));
        return options;
    }

    /** The last statement that sets an option, or the first statement if none does. */
    Definition sourceOf(String option) {
        return statements().stream()
                .filter(statement -> statement.options().containsKey(option))
                .reduce((earlier, later) -> later)
                .orElseGet(this::first);
    }

    private static void checkAgreement(Definition earlier, Definition later) {
        Map<String, String> given = earlier.options();
        new TreeMap<>(later.options()).forEach((option, value) -> {
            if (!given.getOrDefault(option, value).equals(value)) {
                throw later.at()
                        .error(
                                SqlErrorNumber.CONFLICT,
                                later.subject().written() + " is also created at " + earlier.at()
                                        + ", and the two differ in " + option + ". Make them agree, or remove one.");
            }
        });
    }
}
