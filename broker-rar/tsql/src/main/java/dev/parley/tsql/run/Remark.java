package dev.parley.tsql.run;

import dev.parley.tsql.definition.Survey;
import dev.parley.tsql.syntax.Notice;
import org.jspecify.annotations.Nullable;

/**
 * A statement that leaves Parley nothing to do but say so.
 *
 * @param toPort what a person must do in its place, if anything
 */
record Remark(Notice notice, @Nullable Notice toPort) implements Statement {

    static Remark skipped(Origin origin, String reason) {
        return new Remark(origin.notice("Skipped", reason), null);
    }

    @Override
    public Flow run(Session session) {
        session.perform(notice.at(), () -> session.output().notice(notice));
        return Flow.NEXT;
    }

    @Override
    public void survey(Survey survey) {
        survey.note(notice);
        if (toPort != null) {
            survey.port(toPort);
        }
    }
}
