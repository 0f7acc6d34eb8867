package dev.parley.engine.node;

import dev.parley.engine.store.Alert;
import dev.parley.engine.store.Store;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The active alerts of this node, at most one for each kind and object. Thread-safe. */
public final class Alerts {

    private record Key(Alert.Kind kind, String object) {}

    private final Store store;
    private final Map<Key, Alert> raised = new ConcurrentHashMap<>();

    public Alerts(Store store) {
        this.store = store;
    }

    /** Returns whether it is new, so that the caller can log it once. */
    public boolean raise(Alert alert) {
        return raised.put(new Key(alert.kind(), alert.object()), alert) == null;
    }

    /** Returns whether the alert was active. */
    public boolean clear(Alert.Kind kind, String object) {
        return raised.remove(new Key(kind, object)) != null;
    }

    /** While a migration waits, the store can do nothing but XA recovery. */
    public boolean isMigrationWaiting() {
        return store.alerts().stream().anyMatch(alert -> alert.kind() == Alert.Kind.MIGRATION_WAITING);
    }

    /** The alerts that were raised here, and the store's own. */
    public List<Alert> all() {
        return Stream.concat(raised.values().stream(), store.alerts().stream()).toList();
    }
}
