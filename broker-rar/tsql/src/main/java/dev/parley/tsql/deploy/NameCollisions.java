package dev.parley.tsql.deploy;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.Definition.Kind;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses scripts that put objects of one name in different databases, since a broker is one database and would merge
 * them. Queues and services may never be merged. Message types and the like may be, if they are defined alike.
 */
final class NameCollisions {

    private static final Set<Kind> NEVER_SHARED = EnumSet.of(Kind.QUEUE, Kind.SERVICE);

    /** Contracts and the other kinds are not listed, because they already refuse a second definition that differs. */
    private static final Set<Kind> SHARED_IF_ALIKE =
            EnumSet.of(Kind.MESSAGE_TYPE, Kind.PRIORITY, Kind.ROUTE, Kind.BINDING);

    private NameCollisions() {}

    /** Whether two databases differ. Null means that the script names none, which matches any database. */
    static boolean differ(@Nullable String one, @Nullable String other) {
        return one != null && other != null && !one.equalsIgnoreCase(other);
    }

    /** Whether it creates a queue or a service. */
    static boolean createsUnshared(CatalogChange change) {
        return change instanceof Definition definition
                && definition.creates()
                && NEVER_SHARED.contains(definition.subject().kind());
    }

    /** Refuses a script that creates a queue or a service before its first USE, and again after it. */
    static void checkUnnamed(List<Definition> statements, Map<ScriptPosition, String> databases) {
        Map<Definition.Subject, ScriptPosition> unnamed = new HashMap<>();
        for (Definition statement : statements) {
            if (createsUnshared(statement)) {
                String database = databases.get(statement.at());
                ScriptPosition earlier = unnamed.get(statement.subject());
                if (database == null) {
                    unnamed.put(statement.subject(), statement.at());
                } else if (earlier != null) {
                    throw refusal(statement, database, "the first database", "at " + earlier);
                }
            }
        }
    }

    /** Checks what the scripts of one deployment say of an object. */
    static void check(ObjectStatements object) {
        Map<String, ObjectStatements> parts = object.byDatabase();
        Kind kind = object.first().subject().kind();
        Map.Entry<String, ObjectStatements> first = null;
        for (Map.Entry<String, ObjectStatements> part : parts.entrySet()) {
            ObjectStatements own = part.getValue();
            if (NEVER_SHARED.contains(kind)
                    || (SHARED_IF_ALIKE.contains(kind) && own.first().creates())) {
                if (first == null) {
                    first = part;
                } else if (NEVER_SHARED.contains(kind) || !settings(own).equals(settings(first.getValue()))) {
                    throw refusal(
                            own.first(),
                            part.getKey(),
                            first.getKey(),
                            "at " + first.getValue().first().at());
                }
            }
        }
    }

    /** Checks the scripts that are new against those that were applied before, and records their databases. */
    static void check(ObjectStatements object, List<DefinitionScript> scripts, String id, DeploymentHistory history) {
        if (!NEVER_SHARED.contains(object.first().subject().kind())) {
            return;
        }
        // A new version of a script may call its database by another name.
        scripts.forEach(script -> history.forgetDatabase(script, id));
        for (DefinitionScript script : scripts) {
            object.in(script).byDatabase().forEach((database, part) -> {
                for (String earlier : history.databases(id)) {
                    if (differ(database, earlier)) {
                        throw refusal(part.first(), database, earlier, "of a script that was applied earlier");
                    }
                }
                history.recordDatabase(script, id, database);
            });
        }
    }

    private static Map<String, String> settings(ObjectStatements object) {
        Map<String, String> settings = new HashMap<>(object.first().defaults());
        settings.putAll(object.options());
        return settings;
    }

    static ScriptError refusal(CatalogChange statement, String database, String other, String where) {
        String name = statement.subject().written();
        return statement
                .at()
                .error(
                        SqlErrorNumber.CONFLICT,
                        "%1$s.%3$s, here, and %2$s.%3$s, %4$s, would become one object, since a broker is one database. Rename one, or give each database a broker. If they are meant to be one, remove the USE or the database's name."
                                .formatted(QualifiedName.quote(database), QualifiedName.quote(other), name, where));
    }
}
