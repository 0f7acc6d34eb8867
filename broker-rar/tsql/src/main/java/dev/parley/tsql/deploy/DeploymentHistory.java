package dev.parley.tsql.deploy;

import dev.parley.engine.catalog.Definitions;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.TextDigest;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What applied scripts have said, kept in {@link Definitions#declared()}. Questions are answered from the state before
 * this deployment. The keys are a stored format:
 *
 * <ul>
 *   <li>{@code applied.FINGERPRINT}: a text that was applied
 *   <li>{@code origin.ORIGIN}: a digest of the objects that the last version of a script named
 *   <li>{@code said.ORIGIN.ID} and {@code said.ORIGIN.ID.OPTION}: what that version said of an object
 *   <li>{@code latest.ID.OPTION}: the value that any script last set
 *   <li>{@code database.ID.ORIGIN}: the database in which the last version of a script put a queue or a service
 * </ul>
 */
final class DeploymentHistory {

    private static final String ORIGIN = "origin.";
    private static final Pattern ARCHIVE_VERSION = Pattern.compile("[-_]v?\\d[^/\\\\]*?(?=\\.[ejrw]ar\\b)");

    private final SortedMap<String, String> before;
    private final SortedMap<String, String> after;

    DeploymentHistory(Map<String, String> declared) {
        before = new TreeMap<>(declared);
        after = new TreeMap<>(declared);
    }

    boolean wasApplied(DefinitionScript script) {
        return before.containsKey("applied." + script.fingerprint());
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
        String objects = objects(script);
        return under(before, ORIGIN).entrySet().stream()
                .filter(origin -> origin.getValue().equals(objects))
                .flatMap(origin -> said(origin.getKey(), id).stream())
                .toList();
    }

    Map<String, String> latest(String id) {
        return under(before, "latest." + id + ".");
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

    void recordApplied(DefinitionScript script) {
        after.put("applied." + script.fingerprint(), "");
        after.put(ORIGIN + origin(script), objects(script));
    }

    void recordSaid(DefinitionScript script, String id, Map<String, String> options) {
        String key = saidKey(origin(script), id);
        range(after, key + ".").clear();
        after.put(key, "");
        options.forEach((option, value) -> after.put(key + "." + option, value));
    }

    void recordLatest(String id, String option, String value) {
        after.put("latest." + id + "." + option, value);
    }

    Map<String, String> declared() {
        return after;
    }

    private Optional<Map<String, String>> said(String origin, String id) {
        String key = saidKey(origin, id);
        return before.containsKey(key) ? Optional.of(under(before, key + ".")) : Optional.empty();
    }

    private static String databaseKey(String id) {
        return "database." + id + ".";
    }

    private static String saidKey(String origin, String id) {
        return "said." + origin + "." + id;
    }

    /** Identifies a script across versions of its archive, so it is the same for shop-1.0.war and shop-1.1.war. */
    private static String origin(DefinitionScript script) {
        return TextDigest.of(ARCHIVE_VERSION.matcher(script.fileName()).replaceAll(""));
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
