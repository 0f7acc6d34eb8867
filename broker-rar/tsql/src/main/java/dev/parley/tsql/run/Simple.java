package dev.parley.tsql.run;

import dev.parley.tsql.definition.Guards;
import dev.parley.tsql.definition.Guards.Reach;
import dev.parley.tsql.definition.Survey;
import dev.parley.tsql.syntax.Token;
import java.util.List;

/** A statement that holds no other, with the tokens that tell a deployment how it bears on the rest of the script. */
record Simple(List<Token> tokens, Statement statement) implements Statement {

    /** Enough for the name in a statement such as CREATE TABLE schema.name. */
    private static final int HEAD = 5;

    @Override
    public Flow run(Session session) {
        return statement.run(session);
    }

    @Override
    public void survey(Survey survey) {
        statement.survey(survey);
        Token verb = tokens.get(0);
        Guards guards = survey.guards();
        if (statement instanceof Define) {
            guards.define(tokens);
        } else if (verb.isAny("CREATE")) {
            guards.define(tokens.subList(0, Math.min(HEAD, tokens.size())));
        } else if (verb.isAny("GOTO", "THROW")) {
            guards.exit(verb.at(), Reach.REST_OF_BATCH);
        } else if (verb.isAny("RAISERROR") && isFatal()) {
            guards.exit(verb.at(), Reach.REST_OF_SCRIPT);
        } else if (verb.isAny("SET") && has("NOEXEC", "PARSEONLY")) {
            if (has("OFF")) {
                guards.end(Reach.UNTIL_NOEXEC_OFF);
            } else {
                guards.exit(verb.at(), Reach.UNTIL_NOEXEC_OFF);
            }
        }
    }

    /** SQL Server closes the connection at a severity of 20 or more, which needs WITH LOG. */
    private boolean isFatal() {
        return has("LOG") && tokens.stream().anyMatch(token -> token.text().matches("2[0-5]"));
    }

    private boolean has(String... keys) {
        return tokens.stream().anyMatch(token -> token.isAny(keys));
    }
}
