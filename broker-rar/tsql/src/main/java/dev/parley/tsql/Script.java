package dev.parley.tsql;

import dev.parley.engine.catalog.Definitions;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.deploy.DefinitionScript;
import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.deploy.ScriptDeployment;
import dev.parley.tsql.run.BatchParser;
import dev.parley.tsql.syntax.BatchSplitter;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptVariables;
import java.util.List;

/** Reads scripts for a deployment. Every refusal is a {@link ScriptError}. */
public final class Script {

    private Script() {}

    /**
     * Picks the definitions out of a script, including those inside an IF or a block.
     *
     * @param fileName names the script in errors, and tells {@link #apply} one application's script from another's, so
     *     it should include the archive or folder
     */
    public static DefinitionScript parse(String fileName, String text, ScriptVariables variables) {
        ScriptClassifier classifier = new ScriptClassifier();
        new BatchSplitter(fileName, variables).read(text, batch -> BatchParser.classify(batch, classifier));
        return classifier.finish(fileName);
    }

    /**
     * Loads the scripts of one deployment, whose statements may come in any order. What is missing is created, what a
     * script has changed since its last version is altered, and nothing is dropped.
     *
     * @return a value equal to {@code current} if all the scripts were applied before
     */
    public static Definitions apply(List<DefinitionScript> scripts, Definitions current, DefinitionContext context) {
        return new ScriptDeployment(current, context).apply(scripts);
    }
}
