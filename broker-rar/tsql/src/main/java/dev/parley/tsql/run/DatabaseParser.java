package dev.parley.tsql.run;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.tsql.definition.DatabaseSwitch;
import dev.parley.tsql.definition.QuotaOptions;
import dev.parley.tsql.definition.TransmissionQuotaDefinition;
import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.StatementOrigin;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads USE and ALTER DATABASE. A broker stands for one database, whatever a script calls it. */
final class DatabaseParser {

    private final ParsingState parsing;
    private final Tokens tokens;
    private final int start;

    /** Lets the views call the database by the name that the script has for it. */
    private record NamingStatement(String database, Statement statement) implements Statement {
        @Override
        public Flow run(ScriptSession session) {
            if (!database.matches("(?i)master|msdb|tempdb|model|current")) {
                session.view().use(database);
            }
            return statement.run(session);
        }

        @Override
        public void classify(ScriptClassifier classifier) {
            statement.classify(classifier);
        }
    }

    /** Notes that the script takes a database to be empty. */
    private record Create(String database, Statement statement) implements Statement {
        @Override
        public Flow run(ScriptSession session) {
            session.databases().create(database);
            return statement.run(session);
        }

        @Override
        public void classify(ScriptClassifier classifier) {
            statement.classify(classifier);
        }
    }

    /** Tells a deployment which database the definitions that follow were written for. */
    private record Use(String database, Statement statement) implements Statement {

        @Override
        public Flow run(ScriptSession session) {
            session.databases().use(database);
            return statement.run(session);
        }

        @Override
        public void classify(ScriptClassifier classifier) {
            classifier.use(database);
            statement.classify(classifier);
        }
    }

    /**
     * An option that enables the broker. A start-up script skips it on a restored copy, where an operator must decide.
     */
    private record EnablingStatement(StatementOrigin origin, Statement statement) implements Statement {

        @Override
        public Flow run(ScriptSession session) {
            boolean skipped = session.isUnattended()
                    && session.transactions().catalog().options().restored();
            return (skipped ? NoticeStatement.skipped(origin, DatabaseSwitch.LEFT_TO_OPERATOR) : statement)
                    .run(session);
        }

        @Override
        public void classify(ScriptClassifier classifier) {
            statement.classify(classifier);
        }
    }

    DatabaseParser(ParsingState parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
        start = tokens.place();
    }

    Statement use() {
        tokens.next();
        String database = tokens.name();
        return new Use(database, named(database, StatementOrigin.of(tokens, start)));
    }

    Statement create(String database, StatementOrigin origin) {
        return new Create(database, named(database, origin));
    }

    private static Statement named(String database, StatementOrigin origin) {
        return new NamingStatement(database, NoticeStatement.skipped(origin, "one broker stands for one database."));
    }

    Statement alter() {
        tokens.expect("ALTER DATABASE");
        String database = tokens.takeAny("SCOPED CONFIGURATION FOR SECONDARY", "SCOPED CONFIGURATION")
                        .isPresent()
                ? "current"
                : tokens.name();
        if (!tokens.take("SET")) {
            return named(database, parsing.skipFrom(start));
        }
        ScriptPosition at = tokens.since(start).get(0).at();
        List<Statement> options = tokens.list(() -> option(at, database.equalsIgnoreCase("current") ? null : database));
        if (tokens.take("WITH")
                && tokens.oneOf("ROLLBACK IMMEDIATE", "ROLLBACK AFTER", "NO_WAIT")
                        .endsWith("AFTER")) {
            tokens.expect(Token.Kind.NUMBER, "a number of seconds");
            tokens.take("SECONDS");
        }
        return new NamingStatement(database, new ControlFlow.Block(options));
    }

    private Statement option(ScriptPosition at, @Nullable String database) {
        String option = tokens.expect(Token.Kind.WORD, "an option").key();
        StatementOrigin origin = new StatementOrigin(at, "ALTER DATABASE SET " + option);
        return switch (option) {
            case DatabaseSwitch.ENABLED -> new EnablingStatement(origin, set(origin, database, option, true));
            case "DISABLE_BROKER" -> set(origin, database, DatabaseSwitch.ENABLED, false);
            case DatabaseSwitch.HONOR_PRIORITY ->
                set(origin, database, option, tokens.oneOf("ON", "OFF").equals("ON"));
            case DatabaseOptions.TRANSMISSION_QUEUE ->
                new DefinitionStatement(
                        origin, List.of(new TransmissionQuotaDefinition(at, QuotaOptions.clause(tokens))), database);
            case "ERROR_BROKER_CONVERSATIONS" ->
                new EnablingStatement(
                        origin,
                        new ActionStatement(
                                origin, session -> session.transactions().define(Draft::failAllDialogs)));
            case "NEW_BROKER" ->
                new EnablingStatement(origin, new ActionStatement(origin, session -> {
                    UUID instance = session.broker().ids().get();
                    session.transactions().define(draft -> draft.newBroker(instance));
                }));
            default -> other(origin, option);
        };
    }

    private static Statement set(StatementOrigin origin, @Nullable String database, String option, boolean on) {
        return new DefinitionStatement(origin, List.of(new DatabaseSwitch(origin.at(), option, on)), database);
    }

    private Statement other(StatementOrigin origin, String option) {
        int depth = 0;
        while (!tokens.is(Token.Kind.END)
                && (depth > 0 || !(tokens.isBetweenStatements() || tokens.peek().isAny(",", "WITH")))) {
            Token token = tokens.next();
            depth += token.isAny("(") ? 1 : token.isAny(")") ? -1 : 0;
        }
        if (option.contains("BROKER") || option.contains("TRANSMISSION")) {
            throw origin.at()
                    .error(SqlErrorNumber.SYNTAX, "The broker has no switch " + option + ". Check its spelling.");
        }
        return switch (option) {
            case "TRUSTWORTHY", "DB_CHAINING" ->
                SecurityParser.nothingToDo(origin, "there is no other database to trust or to keep out.");
            case "ENCRYPTION" ->
                parsing.refuse(origin, origin.refusal("Parley does not encrypt its store. Encrypt the disk."), true);
            default -> NoticeStatement.skipped(origin, "the option has no effect on Parley.");
        };
    }
}
