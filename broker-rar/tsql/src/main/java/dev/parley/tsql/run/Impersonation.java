package dev.parley.tsql.run;

import dev.parley.engine.error.ErrorNumber;
import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.syntax.StatementOrigin;
import dev.parley.tsql.syntax.Tokens;
import org.jspecify.annotations.Nullable;

/** EXECUTE AS USER, or REVERT. */
record Impersonation(StatementOrigin origin, ActionStatement.Effect effect) implements Statement {
    /** Null if the next statement is neither. */
    static @Nullable Statement read(ParsingState parsing) {
        Tokens tokens = parsing.tokens;
        int start = tokens.place();
        ActionStatement.Effect effect;
        if (tokens.take("REVERT")) {
            effect = session -> session.users().revert();
        } else if (tokens.is("EXECUTE AS USER") || tokens.is("EXEC AS USER")) {
            tokens.next();
            tokens.expect("AS USER =");
            RequiredValue user = RequiredValue.value(parsing, ErrorNumber.CANNOT_IMPERSONATE, "user");
            boolean noRevert = tokens.is("WITH NO REVERT") && tokens.take("WITH NO REVERT");
            effect = session -> session.users()
                    .become(user.in(session).text(), session.transactions().catalog(), noRevert);
        } else if (tokens.is("EXECUTE AS") || tokens.is("EXEC AS") || tokens.is("SETUSER")) {
            StatementOrigin origin = parsing.skipFrom(start);
            return parsing.refuse(origin, origin.refusal("write EXECUTE AS USER = 'name' instead."), true);
        } else {
            return null;
        }
        if (!tokens.isBetweenStatements() || tokens.is("WITH COOKIE")) {
            throw tokens.expected("the next statement");
        }
        return new Impersonation(StatementOrigin.of(tokens, start), effect);
    }

    @Override
    public Flow run(ScriptSession session) {
        return new ActionStatement(origin, effect).run(session);
    }

    /** A deployment refuses it. Skipping it would give the later statements more rights than the script intends. */
    @Override
    public void classify(ScriptClassifier classifier) {
        throw origin.refusal("a script of definitions is applied as the owner. Remove the statement.");
    }
}
