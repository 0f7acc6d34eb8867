package dev.parley.tsql.deploy;

import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The statements of one deployment about one object: its CREATEs, which must agree, and then its ALTERs. */
final class ObjectStatements {

    private record Entry(DefinitionScript script, Definition statement) {}

    private final List<Entry> entries = new ArrayList<>();
    private int creates;

    // Scripts are compared by identity, as a script's equals reads all its statements.
    private final IdentityHashMap<DefinitionScript, List<Entry>> byScript = new IdentityHashMap<>();
    private final Map<String, Definition> sources = new HashMap<>();

    void add(DefinitionScript script, Definition statement) {
        Entry entry = new Entry(script, statement);
        entries.add(statement.creates() ? creates++ : entries.size(), entry);
        byScript.computeIfAbsent(script, unused -> new ArrayList<>()).add(entry);
        sources.clear();
    }

    /** Refuses CREATEs that give an option different values. */
    void checkAgreement() {
        Map<String, Definition> firstGiven = new HashMap<>();
        for (Definition later : statements().subList(0, creates > 1 ? creates : 0)) {
            new TreeMap<>(later.options()).forEach((option, value) -> {
                Definition earlier = firstGiven.putIfAbsent(option, later);
                if (earlier != null && !earlier.valueOf(option).equals(value)) {
                    throw later.at()
                            .error(
                                    SqlErrorNumber.CONFLICT,
                                    later.subject().written() + " is also created at " + earlier.at()
                                            + ", and the two differ in " + option
                                            + ". Make them agree, or remove one.");
                }
            });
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
                        .add(entry.script(), entry.statement());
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
        Set<DefinitionScript> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return entries.stream().map(Entry::script).filter(seen::add).toList();
    }

    /** The statements that come from one of {@link #scripts()}. */
    ObjectStatements in(DefinitionScript script) {
        ObjectStatements part = new ObjectStatements();
        byScript.getOrDefault(script, List.of()).forEach(entry -> part.add(script, entry.statement()));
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
        if (sources.isEmpty()) {
            statements()
                    .forEach(statement -> statement.options().keySet().forEach(given -> sources.put(given, statement)));
        }
        return sources.getOrDefault(option, first());
    }
}
