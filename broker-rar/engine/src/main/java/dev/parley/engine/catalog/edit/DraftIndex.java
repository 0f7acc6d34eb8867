package dev.parley.engine.catalog.edit;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Index;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.error.ErrorNumber;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The objects of one kind in a {@link Draft}, in the order of their ids. */
public final class DraftIndex<N, T extends CatalogObject> {

    private final String kind;

    private final Function<T, N> name;
    private final Map<N, T> byName = new LinkedHashMap<>();

    DraftIndex(String kind, List<T> objects, Function<T, N> name) {
        this.kind = kind;

        this.name = name;
        objects.forEach(object -> byName.put(name.apply(object), object));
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
            String hint = index().caseHint(wanted);
            return new BrokerException(
                    ErrorNumber.NOT_FOUND,
                    "There is no " + named(wanted) + "."
                            + (hint.isEmpty() ? " Create it, or correct the name." : hint));
        });
    }

    /** Finds an object that another one refers to. */
    public T byId(int wanted) {
        return index().get(wanted);
    }

    void add(T object) {
        if (byName.putIfAbsent(name.apply(object), object) != null) {
            throw new BrokerException(
                    ErrorNumber.ALREADY_EXISTS,
                    "There is already " + (kind.startsWith("XML") || kind.startsWith("e") ? "an " : "a ")
                            + describe(object) + ". Choose another name, or leave the statement out.");
        }
    }

    void replace(T object) {
        if (!object.equals(get(name.apply(object)))) {
            requireOwn(object);
        }
        byName.replace(name.apply(object), object);
    }

    void remove(T object) {
        requireOwn(object);
        byName.remove(name.apply(object));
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
        return List.copyOf(byName.values());
    }

    private Index<N, T> index() {
        return new Index<>(all(), List.of(), name);
    }

    private String named(N object) {
        return kind + " " + (object instanceof String plain ? QualifiedName.quote(plain) : object);
    }
}
