package dev.parley.tsql.run;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.TokenizedBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * CREATE, ALTER or DROP PROCEDURE. A session keeps a procedure that it can run for a queue. Any other is skipped, and a
 * deployment skips them all.
 *
 * @param body null for a DROP, and for a procedure with parameters or options, or with no RECEIVE
 */
record ProcedureStatement(
        List<QualifiedName> names, @Nullable TokenizedBatch body, NoticeStatement skipped) implements Statement {

    @Override
    public Flow run(ScriptSession session) {
        boolean had = names.stream().filter(session.procedures()::drop).toList().size() == names.size();
        Notice notice = skipped.notice();
        String obstacle = body == null ? null : obstacle(session, body);
        if (body != null && obstacle == null) {
            session.procedures()
                    .define(names.get(0), notice.at(), (user, run) -> session.runProcedure(body, user, run));
            notice = new Notice(
                    notice.at(),
                    "Procedure " + names.get(0)
                            + " lasts only as long as this session, which runs it for a queue that names it and has no listener. In an application, a message-driven bean replaces it.");
        } else if (obstacle != null) {
            notice = new Notice(notice.at(), notice.text() + " " + obstacle);
        } else if (had && skipped.toPort() == null) {
            session.runner().perform(notice.at(), () -> {});
            return Flow.NEXT;
        }
        return new NoticeStatement(notice, null).run(session);
    }

    @Override
    public void classify(ScriptClassifier classifier) {
        skipped.classify(classifier);
    }

    private static @Nullable String obstacle(ScriptSession session, TokenizedBatch body) {
        if (!session.mayKeepProcedures()) {
            return "Only a script that is run by hand keeps one, as dbo and outside a transaction.";
        }
        try {
            session.parseProcedure(body);
            return null;
        } catch (ScriptError e) {
            return "It cannot be activated because of line " + e.at().line() + ": " + e.text();
        }
    }
}
