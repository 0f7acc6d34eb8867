package dev.parley.engine.catalog.edit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The databases for which scripts that were run have created an object of a {@link Draft}. They are stored among the
 * {@link DeclaredEntries}, and so go when the object does.
 */
public final class ObjectDatabases {
    private final DraftLog log;
    private final Map<String, String> stored;
    private final Map<String, String> changed = new HashMap<>();
    private int edits;

    ObjectDatabases(DraftLog log, Map<String, String> stored) {
        this.log = log;
        this.stored = stored;
    }

    /** Empty if none was recorded. */
    public List<String> of(int object) {
        String names = changed.getOrDefault(key(object), stored.get(key(object)));
        return names == null ? List.of() : List.of(names.split("\n", -1));
    }

    /** There must be at least one name, and none may hold a line break. */
    public void set(int object, List<String> names) {
        String key = key(object);
        String before = changed.put(key, String.join("\n", names));
        edits++;
        log.add(null, null, () -> changed.compute(key, (unused, value) -> before));
    }

    /** How often {@link #set} has been called. */
    public int edits() {
        return edits;
    }

    Map<String, String> addedTo(Map<String, String> declared) {
        Map<String, String> all = new HashMap<>(declared);
        all.putAll(changed);
        return all;
    }

    private static String key(int object) {
        return DeclaredEntries.DATABASE + object;
    }
}
