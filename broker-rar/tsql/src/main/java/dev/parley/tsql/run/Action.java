package dev.parley.tsql.run;

import dev.parley.tsql.definition.Survey;

/** A statement that only a session runs. */
record Action(Origin origin, Effect effect) implements Statement {

    interface Effect {
        void on(Session session);
    }

    @Override
    public Flow run(Session session) {
        session.perform(origin.at(), () -> effect.on(session));
        return Flow.NEXT;
    }

    @Override
    public void survey(Survey survey) {
        survey.passOver(origin.at(), origin.words());
    }
}
