package dev.parley.tsql.run;

import dev.parley.tsql.deploy.PortingAdvice;
import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.StatementOrigin;
import java.util.List;

/**
 * A statement that fails when it is reached.
 *
 * @param security whether it is about security. A deployment then fails too, so that it never seems to have protected
 *     something
 */
record RefusedStatement(StatementOrigin origin, ScriptError error, boolean security) implements Statement {

    @Override
    public Flow run(ScriptSession session) {
        throw error;
    }

    @Override
    public void classify(ScriptClassifier classifier) {
        if (security) {
            throw error;
        }
        classifier.passOver(origin.at(), origin.words());
        if (origin.words().matches("(?i)EXEC(UTE)?\\b.*")) {
            classifier.port(new Notice(origin.at(), PortingAdvice.ofCall(origin.words(), List.of())));
        }
    }
}
