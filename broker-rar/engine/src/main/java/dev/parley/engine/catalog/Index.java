package dev.parley.engine.catalog;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.Spelling;
import dev.parley.engine.catalog.object.CatalogObject;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The objects of one kind in a catalog, by id and by name. Immutable. */
public final class Index<N, T extends CatalogObject> {

    private final Map<Integer, T> byId = new LinkedHashMap<>();
    private final Map<Integer, T> dropped = new HashMap<>();
    private final Map<N, T> byName = new LinkedHashMap<>();
    private final IntFunction<Optional<T>> pruned;

    public Index(List<T> objects, List<T> gone, Function<T, N> name) {
        this(objects, gone, name, id -> Optional.empty());
    }

    /** {@code pruned} gives what stands for an object that has been dropped and is no longer kept. */
    Index(List<T> objects, List<T> gone, Function<T, N> name, IntFunction<Optional<T>> pruned) {
        this.pruned = pruned;
        for (T object : objects) {
            byId.put(object.id(), object);
            byName.put(name.apply(object), object);
        }
        gone.forEach(object -> dropped.put(object.id(), object));
    }

    /** Finds an object that stored state refers to. It may have been dropped, but an unknown id is a bug. */
    public T get(int id) {
        T object = byId.getOrDefault(id, dropped.get(id));
        return object != null
                ? object
                : pruned.apply(id)
                        .orElseThrow(() -> new IllegalStateException("Bug: the catalog has no object with id " + id));
    }

    /** False once the object has been dropped. */
    public boolean has(int id) {
        return byId.containsKey(id);
    }

    public Optional<T> find(N name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Collection<T> all() {
        return Collections.unmodifiableCollection(byId.values());
    }

    /** A hint for a name that was not found, with a leading space. Empty unless another name looks like it. */
    public String spellingHint(N name) {
        String wanted = name.toString();
        return byName.keySet().stream()
                .map(Object::toString)
                .filter(known -> Spelling.looksAlike(wanted, known))
                .findFirst()
                .map(known -> " " + Spelling.difference("'" + known + "'", known, wanted))
                .orElse("");
    }

    /** The object that a statement names. {@code noun} is what the error calls it if there is none. */
    public T require(N name, int errorNumber, String noun) {
        return find(name).orElseThrow(() -> {
            String hint = spellingHint(name);
            return new BrokerException(
                    errorNumber,
                    "There is no %s '%s'.%s"
                            .formatted(
                                    noun,
                                    name,
                                    hint.isEmpty() ? " Check the name, or define it in META-INF/parley.sql." : hint));
        });
    }
}
