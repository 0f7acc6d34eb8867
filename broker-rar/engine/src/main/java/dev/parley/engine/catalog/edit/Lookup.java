package dev.parley.engine.catalog.edit;

import dev.parley.engine.catalog.object.CatalogObject;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the objects of a {@link DraftIndex} by a key that several may have, such as the id of an object that they name. */
final class Lookup<K, T extends CatalogObject> {
    private final DraftIndex<?, T> index;
    private final Function<T, Stream<K>> keys;
    private final Map<K, SortedMap<Integer, T>> byKey = new HashMap<>();

    Lookup(DraftIndex<?, T> index, Function<T, Stream<K>> keys) {
        this.index = index;
        this.keys = keys;
    }

    /** In the order of their ids. The index must not change while the stream is read. */
    Stream<T> all(K key) {
        return byKey.getOrDefault(key, Collections.emptySortedMap()).values().stream();
    }

    Stream<T> firstOfEach() {
        return byKey.values().stream()
                .flatMap(objects -> objects.values().stream().limit(1));
    }

    Optional<String> describeFirst(K key) {
        return all(key).findFirst().map(index::describe);
    }

    void add(T object) {
        keys.apply(object)
                .forEach(key ->
                        byKey.computeIfAbsent(key, unused -> new TreeMap<>()).put(object.id(), object));
    }

    void remove(T object) {
        keys.apply(object)
                .forEach(key -> byKey.getOrDefault(key, new TreeMap<>()).remove(object.id()));
    }
}
