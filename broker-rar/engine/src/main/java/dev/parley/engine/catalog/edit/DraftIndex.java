package dev.parley.engine.catalog.edit;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Index;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.error.ErrorNumber;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects of one kind in a {@link Draft}, in the order of their ids. */
public final class DraftIndex<N, T extends CatalogObject> {

    private final Draft draft;
    private final String kind;
    private final Function<T, N> name;
    private final Map<N, T> byName = new HashMap<>();
    private final SortedMap<Integer, T> byId = new TreeMap<>();
    private final List<Lookup<?, T>> lookups = new ArrayList<>();

    /** Of several objects with one name, the last is kept. */
    DraftIndex(Draft draft, String kind, List<T> objects, Function<T, N> name) {
        this.draft = draft;
        this.kind = kind;
        this.name = name;
        objects.forEach(object -> swap(byName.get(name.apply(object)), object));
        draft.register(this);
    }

    public Optional<T> find(N wanted) {
        return Optional.ofNullable(byName.get(wanted));
    }

    /**
     * Finds an object that a statement names.
     *
     * @throws BrokerException if there is none
     */
    public T get(N wanted) {
        return find(wanted).orElseThrow(() -> {
            String hint = new Index<>(all(), List.of(), name).spellingHint(wanted);
            return new BrokerException(
                    ErrorNumber.NOT_FOUND,
                    "There is no " + named(wanted) + "."
                            + (hint.isEmpty() ? " Create it, or correct the name." : hint));
        });
    }

    /** Finds an object that another one refers to. */
    public T byId(int wanted) {
        return findById(wanted)
                .orElseThrow(() -> new IllegalStateException("Bug: there is no " + kind + " with id " + wanted));
    }

    Optional<T> findById(int wanted) {
        return Optional.ofNullable(byId.get(wanted));
    }

    /** A lookup that follows every change of this index. */
    <K> Lookup<K, T> lookup(Function<T, Stream<K>> keys) {
        Lookup<K, T> lookup = new Lookup<>(this, keys);
        byId.values().forEach(lookup::add);
        lookups.add(lookup);
        return lookup;
    }

    void add(T object) {
        if (byName.containsKey(name.apply(object))) {
            throw new BrokerException(
                    ErrorNumber.ALREADY_EXISTS,
                    "There is already " + (kind.startsWith("XML") || kind.startsWith("e") ? "an " : "a ")
                            + describe(object) + ". Choose another name, or leave the statement out.");
        }
        change(null, object);
    }

    void replace(T object) {
        T before = get(name.apply(object));
        if (!object.equals(before)) {
            requireOwn(object);
        }
        change(before, object);
    }

    /** Adds the object in place of any that has its name. */
    void put(T object) {
        change(byName.get(name.apply(object)), object);
    }

    /** The object's permissions and its ownership go with it. */
    void remove(T object) {
        requireOwn(object);
        removeAlone(object);
        draft.grants().removeAllOn(object);
    }

    void removeAlone(T object) {
        change(get(name.apply(object)), null);
    }

    void requireOwn(T object) {
        if (object.isBuiltIn()) {
            throw new BrokerException(
                    ErrorNumber.BUILT_IN,
                    "The " + describe(object) + " is built in and cannot be changed. Choose another name.");
        }
    }

    String describe(T object) {
        return named(name.apply(object));
    }

    public List<T> all() {
        return List.copyOf(byId.values());
    }

    private void change(@Nullable T before, @Nullable T after) {
        swap(before, after);
        draft.log().add(before, after, () -> swap(after, before));
    }

    private void swap(@Nullable T out, @Nullable T in) {
        if (out != null) {
            byName.remove(name.apply(out));
            byId.remove(out.id());
            lookups.forEach(lookup -> lookup.remove(out));
        }
        if (in != null) {
            byName.put(name.apply(in), in);
            byId.put(in.id(), in);
            lookups.forEach(lookup -> lookup.add(in));
        }
    }

    private String named(N object) {
        return kind + " " + (object instanceof String plain ? QualifiedName.quote(plain) : object);
    }
}
