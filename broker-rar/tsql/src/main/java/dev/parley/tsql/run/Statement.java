package dev.parley.tsql.run;

import dev.parley.tsql.deploy.ScriptClassifier;

/** A statement, which can be run or surveyed for a deployment. */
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
}
