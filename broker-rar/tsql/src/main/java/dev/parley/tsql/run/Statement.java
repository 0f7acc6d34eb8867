package dev.parley.tsql.run;

import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Optional;

/** A statement, which a session can run, and a deployment can classify as a definition or as something to pass over. */
interface Statement {

    /** Where a statement sends control. */
    enum Flow {
        NEXT,
        BREAK,
        CONTINUE,
        RETURN
    }

    Flow run(ScriptSession session);

    void classify(ScriptClassifier classifier);

    /** Where the statement is, if it only creates objects, or sets their owners and permissions. */
    default Optional<ScriptPosition> creationAt() {
        return Optional.empty();
    }
}
