package dev.parley.tsql.deploy;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.Drop;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Remembers for which database a session created each queue and service, and refuses a statement that uses the same
 * name in another database: see {@link NameCollisions}. {@code named} is the database in the statement's own three-part
 * name, if it has one.
 */
public final class SessionDatabases {

    private static final Set<Integer> NAME_TAKEN =
            Set.of(ErrorNumber.ALREADY_EXISTS, ErrorNumber.PRINCIPAL_NAME_TAKEN, ErrorNumber.CERTIFICATE_EXISTS);

    private record Creation(String database, ScriptPosition at) {}

    private final Map<Definition.Subject, Creation> created = new HashMap<>();
    private final Set<String> createdDatabases = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private @Nullable String used;

    /** Notes a CREATE DATABASE statement. */
    public void create(String database) {
        createdDatabases.add(database);
    }

    /** Adds to the error for a name that is taken why a database that the script has just created is not empty. */
    public ScriptError explain(ScriptError error, @Nullable String database) {
        if (database == null || !createdDatabases.contains(database) || !NAME_TAKEN.contains(error.errorNumber())) {
            return error;
        }
        return error.at()
                .error(
                        error.errorNumber(),
                        error.text() + " Database " + QualifiedName.quote(database)
                                + " did not start empty: DROP DATABASE drops nothing, since the broker's queues may hold messages that matter. To run a script again, give it a new store, or first DROP the objects that it created.");
    }

    /** Notes a USE statement. */
    public void use(@Nullable String database) {
        used = database;
    }

    /** The database of the last USE, if there has been one. */
    public @Nullable String used() {
        return used;
    }

    /** Checks a statement that is about to run. */
    public void check(CatalogChange change, @Nullable String named) {
        String database = named == null ? used : named;
        Creation earlier = created.get(change.subject());
        if (database != null && earlier != null && NameCollisions.differ(database, earlier.database())) {
            throw NameCollisions.refusal(change, database, earlier.database(), "at " + earlier.at());
        }
        if (change instanceof Drop) {
            created.remove(change.subject());
        } else if (database != null && NameCollisions.createsUnshared(change)) {
            created.putIfAbsent(change.subject(), new Creation(database, change.at()));
        }
    }

    /**
     * Checks a statement inside an IF, which may skip a CREATE because it finds the other database's object of that
     * name.
     */
    public void checkGuarded(CatalogChange change, @Nullable String named, Predicate<Definition> exists) {
        if ((named != null || used != null)
                && NameCollisions.createsUnshared(change)
                && exists.test((Definition) change)) {
            check(change, named);
        }
    }
}
