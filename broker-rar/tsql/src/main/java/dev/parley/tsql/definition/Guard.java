package dev.parley.tsql.definition;

import dev.parley.tsql.syntax.Position;
import dev.parley.tsql.syntax.ScriptError;
import java.util.Set;

/**
 * One test of a condition that a deployment does not evaluate. The definitions that depend on it are taken only if it
 * asks whether something of the script's own exists, since a deployment works that out for itself.
 *
 * @param names in upper case, of the objects that it asks for; none if it is no test of existence
 * @param onDatabase whether it asks about a database, of which a script defines only the switches and the master key
 */
public record Guard(Position at, Set<String> names, boolean onDatabase) {

    /** For a test, a loop or a jump whose outcome a deployment cannot know. */
    public static Guard unknown(Position at) {
        return new Guard(at, Set.of(), false);
    }

    /** Whether it asks for something that the script's definitions name. */
    boolean asksForAny(Set<String> defined) {
        return names.stream().anyMatch(defined::contains);
    }

    boolean asksForDatabaseOf(Definition definition) {
        Definition.Kind kind = definition.subject().kind();
        return onDatabase && (kind == Definition.Kind.DATABASE || kind == Definition.Kind.MASTER_KEY);
    }

    ScriptError refusal(Definition definition) {
        return at.error(
                ScriptError.NOT_SUPPORTED,
                "This decides whether the statement at line " + definition.at().line()
                        + " takes effect, and cannot be evaluated when a script is applied. There, an IF may compare"
                        + " constants and $(variables), as in IF '$(Env)' = 'dev', or ask whether an object exists that"
                        + " the script defines. Rewrite or remove it, or execute the script with run.");
    }
}
