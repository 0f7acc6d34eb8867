package dev.parley.tsql.definition;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.name.QualifiedName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A statement that says how one object should be.
 *
 * <p>What a later version of a script may change is given as options, so that one merge serves every kind of object.
 * Their names and values are stored in the catalog, and so must keep their spelling.
 */
public interface Definition extends CatalogChange {

    /** In an order in which each refers only to earlier ones. */
    enum Kind {
        MASTER_KEY,
        LOGIN,
        USER,
        CERTIFICATE,
        SCHEMA_COLLECTION,
        MESSAGE_TYPE,
        CONTRACT,
        QUEUE,
        SERVICE,
        PRIORITY,
        NOTIFICATION,
        ROUTE,
        ENDPOINT,
        BINDING,
        OWNER,
        PERMISSION,
        DATABASE
    }

    /**
     * The object that a statement is about.
     *
     * @param name in a form that is equal when the names match
     * @param written the name as the statement has it, for messages
     */
    record Subject(Kind kind, String name, String written) {

        public Subject(Kind kind, String name) {
            this(kind, name, name);
        }

        static Subject of(Kind kind, String name) {
            return new Subject(kind, QualifiedName.quote(name));
        }

        public static Subject of(Kind kind, Name name) {
            return ignoringCase(kind, QualifiedName.quote(name.text()));
        }

        public static Subject of(Kind kind, QualifiedName name) {
            return ignoringCase(kind, name.toString());
        }

        static Subject ignoringCase(Kind kind, String written) {
            return new Subject(kind, written.toLowerCase(Locale.ROOT), written);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Subject that && kind == that.kind && name.equals(that.name);
        }

        @Override
        public int hashCode() {
            return Objects.hash(kind, name);
        }
    }

    static String folded(QualifiedName name) {
        return name.toString().toLowerCase(Locale.ROOT);
    }

    /** False for ALTER. */
    default boolean creates() {
        return true;
    }

    /** The id of the object, if it exists. */
    Optional<Integer> id(Draft draft);

    /** Set for what is said about an object that exists and has a history of its own: the name of this history. */
    default Optional<String> historyKey(Draft draft) {
        return Optional.empty();
    }

    /** Whether it only takes something away from what does not exist. */
    default boolean isNoOp(Draft draft) {
        return false;
    }

    /** Refuses the statement if it could not be made true of the object, which exists. */
    default void check(Draft draft) {}

    /** The options that the statement spells out. */
    Map<String, String> options();

    /** What options go back to when a script no longer gives them. Any others stay. */
    default Map<String, String> defaults() {
        return Map.of();
    }

    /** The value that the statement gives an option, or else its default. */
    default String valueOf(String option) {
        return requireNonNull(options().getOrDefault(option, defaults().get(option)));
    }

    /** The present values of the object's options that have {@link #defaults()}. */
    default Map<String, String> actual(Draft draft) {
        return Map.of();
    }

    /** Values that restate an existing object rather than ask for a change, unless some script gave another. */
    default Map<String, String> presumed() {
        return Map.of();
    }

    /** What the statement relies on that Parley cannot run. */
    default Optional<String> toPort() {
        return Optional.empty();
    }

    /** Gives the object this statement's values of these options, or the defaults where the statement has none. */
    void alter(Draft draft, DefinitionContext context, List<String> options);
}
