package dev.parley.tsql.run;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.tsql.deploy.GuardTracker;
import dev.parley.tsql.deploy.GuardTracker.Reach;
import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.Token;
import java.util.List;
import java.util.Optional;

/**
 * A statement that holds no other. Its tokens tell a deployment whether it can skip later statements, as THROW does.
 */
record SimpleStatement(List<Token> tokens, Statement statement) implements Statement {

    @Override
    public Flow run(ScriptSession session) {
        return statement.run(session);
    }

    @Override
    public Optional<ScriptPosition> creationAt() {
        return statement.creationAt();
    }

    @Override
    public void classify(ScriptClassifier classifier) {
        statement.classify(classifier);
        Token verb = tokens.get(0);
        GuardTracker guards = classifier.guards();
        if ((statement instanceof NoticeStatement || statement instanceof ProcedureStatement) && verb.isAny("CREATE")) {
            defineForeign(guards);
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

    /**
     * Notes that the script creates a table, a schema or the like, so that an IF may test for it. A deployment skips
     * it.
     */
    private void defineForeign(GuardTracker guards) {
        int noun = tokens.get(1).isAny("OR") ? 3 : tokens.get(1).isAny("EVENT") ? 2 : 1;
        int name = noun + 1;
        while (name + 2 < tokens.size() && tokens.get(name + 1).isAny(".")) {
            name += 2;
        }
        if (name < tokens.size()) {
            String schema = name > noun + 1 ? tokens.get(name - 2).content() : QualifiedName.DEFAULT_SCHEMA;
            guards.define(
                    tokens.get(noun).key(),
                    new QualifiedName(schema, tokens.get(name).content()).toString());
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
