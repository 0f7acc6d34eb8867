package dev.parley.engine.catalog.edit;

import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.object.CatalogObject;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Finds the entries of {@link Definitions#declared()} that are still about an object. The keys are a stored format:
 *
 * <ul>
 *   <li>{@code applied.FINGERPRINT}: a text that was applied, with the {@link #ranges} of the ids that it named. An
 *       empty value means that they are not known
 *   <li>{@code origin.ORIGIN}: a digest of the objects that the last version of a script named
 *   <li>{@code said.ORIGIN.ID} and {@code said.ORIGIN.ID.OPTION}: what that version said of an object
 *   <li>{@code latest.ID.OPTION}: the value that any script last set
 *   <li>{@code database.ID.ORIGIN}: the database in which the last version of a script put a queue or a service
 *   <li>{@code database.ID}: the {@link ObjectDatabases} of a message type or the like, one on each line
 * </ul>
 *
 * <p>ID is an object's id. For an owner or a permission, it is ids and words with hyphens between them.
 */
public final class DeclaredEntries {
    public static final String APPLIED = "applied.";
    public static final String ORIGIN = "origin.";
    public static final String SAID = "said.";
    public static final String LATEST = "latest.";
    public static final String DATABASE = "database.";

    private static final Pattern NUMBER = Pattern.compile("\\d{1,10}");
    private static final Pattern RANGE = Pattern.compile("\\d{1,10}-\\d{1,10}");

    private final NavigableSet<Long> present = new TreeSet<>();
    private final Set<Long> mentioned = new HashSet<>();
    private final Map<String, String> kept;

    DeclaredEntries(Map<String, String> declared, Collection<CatalogObject> objects) {
        kept = new HashMap<>(declared);
        if (declared.isEmpty()) {
            return;
        }
        objects.forEach(object -> present.add((long) object.id()));
        Set<String> origins = new HashSet<>();
        declared.forEach((key, value) -> {
            List<Long> ids = idsIn(idOf(key));
            if (key.startsWith(APPLIED)
                    ? !namesAnyPresent(value)
                    : !ids.stream().allMatch(id -> hasAny(id, id))) {
                kept.remove(key);
                return;
            }
            mentioned.addAll(ids);
            if (key.startsWith(SAID)) {
                origins.add(ORIGIN + part(key, 1));
            }
        });
        kept.keySet().removeIf(key -> key.startsWith(ORIGIN) && !origins.contains(key));
    }

    /** The value of an {@link #APPLIED} entry, such as {@code 65536-65540,65544-65544}, for these IDs. */
    public static String ranges(Collection<String> named) {
        // An owner or a permission is gone at the latest when the newer of its objects is.
        NavigableSet<Long> ids = new TreeSet<>();
        named.forEach(id -> idsIn(id).stream().max(Long::compare).ifPresent(ids::add));
        StringJoiner ranges = new StringJoiner(",");
        long first = 0;
        for (long id : ids) {
            first = ids.contains(id - 1) ? first : id;
            if (!ids.contains(id + 1)) {
                ranges.add(first + "-" + id);
            }
        }
        return ranges.toString();
    }

    Map<String, String> kept() {
        return kept;
    }

    boolean mentions(CatalogObject object) {
        return mentioned.contains((long) object.id());
    }

    private boolean namesAnyPresent(String ranges) {
        for (String range : ranges.split(",", -1)) {
            List<Long> ends = idsIn(range);
            if (!RANGE.matcher(range).matches() || hasAny(ends.get(0), ends.get(1))) {
                return true;
            }
        }
        return false;
    }

    /** The database counts as a built-in object. */
    private boolean hasAny(long first, long last) {
        Long next = present.ceiling(first);
        return first < CatalogObject.FIRST_USER_ID || (next != null && next <= last);
    }

    private static String idOf(String key) {
        if (key.startsWith(SAID)) {
            return part(key, 2);
        }
        return key.startsWith(LATEST) || key.startsWith(DATABASE) ? part(key, 1) : "";
    }

    private static String part(String key, int place) {
        String[] parts = key.split("\\.", place + 2);
        return place < parts.length ? parts[place] : "";
    }

    private static List<Long> idsIn(String id) {
        return List.of(id.split("-", -1)).stream()
                .filter(NUMBER.asMatchPredicate())
                .map(Long::valueOf)
                .toList();
    }
}
