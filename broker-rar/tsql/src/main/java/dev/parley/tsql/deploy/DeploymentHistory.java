package dev.parley.tsql.deploy;

import static dev.parley.engine.catalog.edit.DeclaredEntries.APPLIED;
import static dev.parley.engine.catalog.edit.DeclaredEntries.DATABASE;
import static dev.parley.engine.catalog.edit.DeclaredEntries.LATEST;
import static dev.parley.engine.catalog.edit.DeclaredEntries.ORIGIN;
import static dev.parley.engine.catalog.edit.DeclaredEntries.SAID;

import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.edit.DeclaredEntries;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.TextDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What applied scripts have said, kept in {@link Definitions#declared()} under the keys of {@link DeclaredEntries}.
 * Questions are answered from the state before this deployment.
 */
final class DeploymentHistory {

    /** What is worked out once for each script, and the ids that this deployment has found for its objects. */
    private record Known(String origin, String objects, List<String> similarOrigins, Set<String> ids) {}

    private static final Pattern ARCHIVE_VERSION = Pattern.compile("[-_]v?\\d[^/\\\\]*?(?=\\.[ejrw]ar\\b)");

    private final SortedMap<String, String> before;
    private final SortedMap<String, String> after;
    private final Map<String, List<String>> originsByObjects = new HashMap<>();
    private final IdentityHashMap<DefinitionScript, Known> scripts = new IdentityHashMap<>();
    private final Set<String> rewritten = new HashSet<>();

    DeploymentHistory(Map<String, String> declared) {
        before = new TreeMap<>(declared);
        after = new TreeMap<>(before);
        under(before, ORIGIN)
                .forEach((origin, objects) -> originsByObjects
                        .computeIfAbsent(objects, unused -> new ArrayList<>())
                        .add(origin));
    }

    boolean wasApplied(DefinitionScript script) {
        return before.containsKey(APPLIED + script.fingerprint());
    }

    /** What the last version of this script said of an object; empty if it did not name it. */
    Optional<Map<String, String>> said(DefinitionScript script, String id) {
        return said(origin(script), id);
    }

    /**
     * What was said of an object by each script that named exactly the same objects. This finds a script that was
     * renamed.
     */
    List<Map<String, String>> saidBySimilarScripts(DefinitionScript script, String id) {
        return known(script).similarOrigins().stream()
                .flatMap(origin -> said(origin, id).stream())
                .toList();
    }

    Map<String, String> latest(String id) {
        return under(before, LATEST + id + ".");
    }

    /**
     * The databases in which scripts have put an object. Unlike the other queries, it includes the current deployment.
     */
    Collection<String> databases(String id) {
        return under(after, databaseKey(id)).values();
    }

    void forgetDatabase(DefinitionScript script, String id) {
        after.remove(databaseKey(id) + origin(script));
    }

    void recordDatabase(DefinitionScript script, String id, String database) {
        after.put(databaseKey(id) + origin(script), database);
    }

    void recordNamed(DefinitionScript script, String id) {
        known(script).ids().add(id);
    }

    /** Call last. A text that was applied before is recorded again only if it has made an object that was missing. */
    void recordApplied(DefinitionScript script) {
        if (!wasApplied(script) || rewritten.contains(script.fingerprint())) {
            after.put(ORIGIN + origin(script), known(script).objects());
            after.put(
                    APPLIED + script.fingerprint(),
                    DeclaredEntries.ranges(known(script).ids()));
        }
    }

    void recordSaid(DefinitionScript script, String id, Map<String, String> options) {
        String key = saidKey(origin(script), id);
        range(after, key + ".").clear();
        after.put(key, "");
        rewritten.add(script.fingerprint());
        options.forEach((option, value) -> after.put(key + "." + option, value));
    }

    void recordLatest(String id, String option, String value) {
        after.put(LATEST + id + "." + option, value);
    }

    Map<String, String> declared() {
        return after;
    }

    private Optional<Map<String, String>> said(String origin, String id) {
        String key = saidKey(origin, id);
        return before.containsKey(key) ? Optional.of(under(before, key + ".")) : Optional.empty();
    }

    private static String databaseKey(String id) {
        return DATABASE + id + ".";
    }

    private static String saidKey(String origin, String id) {
        return SAID + origin + "." + id;
    }

    private String origin(DefinitionScript script) {
        return known(script).origin();
    }

    private Known known(DefinitionScript script) {
        return scripts.computeIfAbsent(script, unused -> {
            // The origin identifies a script across versions of its archive, such as shop-1.0.war and shop-1.1.war.
            String origin =
                    TextDigest.of(ARCHIVE_VERSION.matcher(script.fileName()).replaceAll(""));
            String objects = objects(script);
            return new Known(origin, objects, originsByObjects.getOrDefault(objects, List.of()), new HashSet<>());
        });
    }

    private static String objects(DefinitionScript script) {
        return TextDigest.of(script.statements().stream()
                .map(Definition::subject)
                .map(subject -> subject.kind() + subject.name())
                .distinct()
                .sorted());
    }

    private static Map<String, String> under(SortedMap<String, String> all, String prefix) {
        Map<String, String> found = new TreeMap<>();
        range(all, prefix).forEach((key, value) -> found.put(key.substring(prefix.length()), value));
        return found;
    }

    private static Map<String, String> range(SortedMap<String, String> all, String prefix) {
        return all.subMap(prefix, prefix + Character.MAX_VALUE);
    }
}
