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
 * <p>Whatever a later version of a script may change is given as named options, so that one merge serves every kind of
 * object. The catalog stores their names and values, so their spelling must not change.
 */
public interface Definition extends CatalogChange {

    /** The kinds of object, in the order of deployment: each can refer only to earlier kinds. */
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
     * @param name normalised, so that two spellings of one name are equal
     * @param written the name as the statement has it, for messages
     */
    record Subject(Kind kind, String name, String written) {

        public static final Subject DATABASE = new Subject(Kind.DATABASE, "the database");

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

    /**
     * The key under which the deployment history records this statement, if that is not the object's id. Owners and
     * permissions have keys of their own, apart from the object that they are on.
     */
    default Optional<String> historyKey(Draft draft) {
        return Optional.empty();
    }

    /**
     * Whether a deployment can skip the statement, because it revokes something on an object or user that is missing.
     */
    default boolean isNoOp(Draft draft) {
        return false;
    }

    /** Throws if the existing object conflicts with the statement in a way that no ALTER can mend. */
    default void check(Draft draft) {}

    /** The options that the statement spells out. */
    Map<String, String> options();

    /** The values that options return to when a script stops giving them. An option with no default keeps its value. */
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

    /**
     * Option values that a script's first CREATE of an existing object does not apply, since scripts write them out of
     * habit. They are applied if another script has given a different value.
     */
    default Map<String, String> presumed() {
        return Map.of();
    }

    /**
     * A notice of something that the statement relies on and that Parley cannot run, such as an activation procedure.
     */
    default Optional<String> toPort() {
        return Optional.empty();
    }

    /** What to tell of the object that the statement has just created in this context, such as that it has expired. */
    default Optional<String> warning(DefinitionContext context) {
        return Optional.empty();
    }

    /** Gives the object this statement's values of these options, or the defaults where the statement has none. */
    void alter(Draft draft, DefinitionContext context, List<String> options);
}
