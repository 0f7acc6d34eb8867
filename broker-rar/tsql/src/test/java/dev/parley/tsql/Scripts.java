package dev.parley.tsql;

import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.Draft;
import dev.parley.tsql.definition.DefinitionScript;
import dev.parley.tsql.syntax.ScriptVariables;
import java.util.Map;

/** Definitions from text, with no store. */
final class Scripts {

    static final ScriptVariables NO_VARIABLES = new ScriptVariables(Map.of());

    private Scripts() {}

    static DefinitionScript parse(String name, String text) {
        return Script.parse(name, text, NO_VARIABLES);
    }

    static DefinitionScript read(String name, byte[] content) {
        return Script.read(name, content, NO_VARIABLES);
    }

    /** Runs the CREATE and ALTER statements as written. */
    static Definitions execute(DefinitionScript script, Definitions current) {
        Draft draft = new Draft(current);
        script.statements().forEach(statement -> statement.at().run(() -> statement.execute(draft)));
        return draft.finish(current.declared());
    }
}
