package dev.parley.tsql.run;

import dev.parley.tsql.definition.Survey;

/** A statement, which can be run or surveyed for a deployment. */
interface Statement {

    /** Where a statement sends control. */
    enum Flow {
        NEXT,
        BREAK,
        CONTINUE,
        RETURN
    }

    Flow run(Session session);

    void survey(Survey survey);
}
