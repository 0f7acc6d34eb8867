package dev.parley.tsql.run;

import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.syntax.StatementOrigin;

/** A statement that takes effect when a script is run, and that a deployment passes over. */
record ActionStatement(StatementOrigin origin, Effect effect) implements Statement {

    interface Effect {
        void on(ScriptSession session);
    }

    @Override
    public Flow run(ScriptSession session) {
        session.runner().perform(origin.at(), () -> effect.on(session));
        return Flow.NEXT;
    }

    @Override
    public void classify(ScriptClassifier classifier) {
        classifier.passOver(origin.at(), origin.words());
    }
}
