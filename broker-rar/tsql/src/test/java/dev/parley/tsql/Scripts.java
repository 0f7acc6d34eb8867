package dev.parley.tsql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.vault.KeyFile;
import dev.parley.engine.vault.Vault;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.deploy.DefinitionScript;
import dev.parley.tsql.syntax.ScriptText;
import dev.parley.tsql.syntax.ScriptVariables;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Definitions from text, with no store. */
final class Scripts {

    static final ScriptVariables NO_VARIABLES = new ScriptVariables(Map.of());

    private Scripts() {}

    static DefinitionScript parse(String name, String text) {
        return Script.parse(name, text, NO_VARIABLES);
    }

    static DefinitionScript read(String name, byte[] content) {
        return read(name, content, UTF_8);
    }

    static DefinitionScript read(String name, byte[] content, Charset unmarked) {
        return parse(name, text(name, content, unmarked));
    }

    static String text(String name, byte[] content, Charset unmarked) {
        try {
            return ScriptText.read(name, new ByteArrayInputStream(content), unmarked);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Definitions apply(List<DefinitionScript> scripts, Definitions current) {
        return Script.apply(scripts, current, context());
    }

    private static DefinitionContext context() {
        return new DefinitionContext(0, Vault.forRehearsal(new KeyFile(Path.of("target", "no.key"))));
    }

    /** Runs the CREATE and ALTER statements as written. */
    static Definitions execute(DefinitionScript script, Definitions current) {
        Draft draft = new Draft(current);
        DefinitionContext context = context();
        script.statements().forEach(statement -> statement.at().run(() -> statement.execute(draft, context)));
        return draft.finish(current.declared());
    }
}
