package dev.parley.tsql.run;

import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.StatementOrigin;
import org.jspecify.annotations.Nullable;

/**
 * A statement that has no effect on Parley, and only gives a notice.
 *
 * @param toPort what a person must do in its place, if anything
 */
record NoticeStatement(Notice notice, @Nullable Notice toPort) implements Statement {

    static NoticeStatement skipped(StatementOrigin origin, String reason) {
        return new NoticeStatement(origin.notice("Skipped", reason), null);
    }

    @Override
    public Flow run(ScriptSession session) {
        session.runner().perform(notice.at(), () -> session.output().notice(notice));
        return Flow.NEXT;
    }

    @Override
    public void classify(ScriptClassifier classifier) {
        classifier.note(notice);
        if (toPort != null) {
            classifier.port(toPort);
        }
    }
}
