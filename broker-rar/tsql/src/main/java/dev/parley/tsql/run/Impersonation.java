package dev.parley.tsql.run;

import dev.parley.tsql.definition.Survey;
import dev.parley.tsql.syntax.Tokens;
import org.jspecify.annotations.Nullable;

/** EXECUTE AS USER, or REVERT. */
record Impersonation(Origin origin, Action.Effect effect) implements Statement {
    /** Null if the next statement is neither. */
    static @Nullable Statement read(Parsing parsing) {
        Tokens tokens = parsing.tokens;
        int start = tokens.place();
        Action.Effect effect;
        if (tokens.take("REVERT")) {
            effect = session -> session.users().revert();
        } else if (tokens.is("EXECUTE AS USER") || tokens.is("EXEC AS USER")) {
            tokens.next();
            tokens.expect("AS USER =");
            Argument user = Argument.value(parsing, Users.CANNOT_IMPERSONATE, "user");
            boolean forGood = tokens.is("WITH NO REVERT") && tokens.take("WITH NO REVERT");
            effect = session -> session.users().become(user.in(session).text(), session.catalog(), forGood);
        } else if (tokens.is("EXECUTE AS") || tokens.is("EXEC AS") || tokens.is("SETUSER")) {
            Origin origin = parsing.skipFrom(start);
            return parsing.refuse(origin, origin.refusal("write EXECUTE AS USER = 'name' instead."), true);
        } else {
            return null;
        }
        if (!tokens.isBetweenStatements() || tokens.is("WITH COOKIE")) {
            throw tokens.expected("the next statement");
        }
        return new Impersonation(Origin.of(tokens, start), effect);
    }

    @Override
    public Flow run(Session session) {
        return new Action(origin, effect).run(session);
    }

    /** Passing over it would give the statements that follow more rights than the script means them to have. */
    @Override
    public void survey(Survey survey) {
        throw origin.refusal("a script of definitions is applied as the owner. Remove the statement.");
    }
}
