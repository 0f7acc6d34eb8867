package dev.parley.tsql.deploy;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.tsql.definition.DatabaseSwitch;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.TransmissionQuotaDefinition;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One test in an IF that a deployment cannot evaluate. Definitions under that IF are applied only if the test asks
 * whether an object exists that the script itself defines, because a deployment checks that anyway.
 *
 * @param sought the objects that it asks for; none if it is no test of existence
 */
public record GuardCondition(ScriptPosition at, List<ObjectName> sought) {

    /**
     * An object that a test asks for.
     *
     * @param kinds what it may be, with spaces between: a {@link Definition.Kind}, or the noun of another CREATE
     * @param name in brackets, with or without a schema; empty for the only object of its kind
     */
    public record ObjectName(String kinds, String name) {

        public static ObjectName any(String kinds) {
            return new ObjectName(kinds, "");
        }
    }

    /** For a test, a loop or a jump whose outcome a deployment cannot know. */
    public static GuardCondition unknown(ScriptPosition at) {
        return new GuardCondition(at, List.of());
    }

    /**
     * Whether the test only asks if the database exists that a database option or a master key is for. This is never
     * true for DISABLE_BROKER, which would stop every broker that the script is applied to.
     */
    boolean asksForDatabaseOf(Definition definition, @Nullable String database) {
        boolean ofDatabase = definition instanceof DatabaseSwitch change
                ? change.on() || !change.option().equals(DatabaseSwitch.ENABLED)
                : definition instanceof TransmissionQuotaDefinition
                        || definition.subject().kind() == Definition.Kind.MASTER_KEY;
        String name = database == null ? "" : QualifiedName.quote(database);
        return ofDatabase
                && asksOnlyFor(object -> object.kinds().equals("DATABASE")
                        && (object.name().isEmpty() || object.name().equalsIgnoreCase(name)));
    }

    boolean asksOnlyFor(Predicate<ObjectName> own) {
        return !sought.isEmpty() && sought.stream().allMatch(own);
    }

    ScriptError refusal(Definition definition) {
        return at.error(
                SqlErrorNumber.NOT_SUPPORTED,
                "This decides whether the statement at line " + definition.at().line()
                        + " takes effect, and cannot be evaluated when a script is applied. There, an IF may compare"
                        + " constants and $(variables), as in IF '$(Env)' = 'dev', or ask whether an object exists that"
                        + " the script defines. Rewrite or remove it, or execute the script with run.");
    }
}
