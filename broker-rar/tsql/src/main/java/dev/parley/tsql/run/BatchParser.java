package dev.parley.tsql.run;

import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Variables;
import dev.parley.tsql.syntax.Batch;
import dev.parley.tsql.syntax.ReceiveOrder;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.StatementOrigin;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.TokenizedBatch;
import dev.parley.tsql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the statements of a batch. One that is neither understood nor a definition becomes a {@link RefusedStatement}, so that a
 * deployment can pass over whatever else a script holds.
 */
public final class BatchParser {

    private static final Statement NOTHING = new ControlFlow.Block(List.of());

    private final ParsingState parsing;
    private final Tokens tokens;
    private final boolean receives;
    private @Nullable ScriptError firstMistake;
    private Consumer<SimpleStatement> observer = statement -> {};
    private int loops;

    BatchParser(TokenizedBatch batch, Variables variables) {
        tokens = new Tokens(batch);
        parsing = new ParsingState(tokens, variables);
        receives = batch.tokens().stream().anyMatch(token -> token.isAny("RECEIVE"));
    }

    public static void classify(Batch batch, ScriptClassifier classifier) {
        TokenizedBatch lexed = TokenizedBatch.of(batch);
        classifier.read(lexed);
        new BatchParser(lexed, new Variables()).until("").classify(classifier);
    }

    /** Whether text that a person is typing ends a statement with a semicolon, and leaves nothing open. */
    public static boolean isComplete(Batch batch, Variables variables) {
        try {
            TokenizedBatch lexed = TokenizedBatch.of(batch);
            List<Token> all = lexed.tokens();
            if (all.size() < 2 || !all.get(all.size() - 2).isAny(";")) {
                return false;
            }
            return new BatchParser(lexed, variables).reachesItsEnd();
        } catch (ScriptError e) {
            return false; // A string or a comment is still open.
        }
    }

    /** Parses a batch that is about to run. As in SQL Server, a syntax error anywhere in it keeps it from starting. */
    Statement forRunning(Consumer<List<String>> tables) {
        parsing.tables = receives ? tables : null;
        Statement batch = until("");
        if (firstMistake != null) {
            throw firstMistake;
        }
        parsing.receives.check();
        return batch;
    }

    /**
     * Parses the string of an EXEC. It must not hide a RECEIVE or its COMMIT from the batch around it, which checks their
     * order before it starts.
     */
    Statement forDynamicSql(boolean inTransaction) {
        observer = statement -> {
            Token verb = statement.tokens().get(0);
            if (ReceiveOrder.isReceive(statement.tokens())
                    || (inTransaction && verb.isAny("COMMIT"))
                    || statement.statement() instanceof Impersonation) {
                throw verb.at()
                        .error(
                                SqlErrorNumber.NOT_SUPPORTED,
                                "Dynamic SQL cannot receive, change the user, or commit inside an open transaction. Move this statement out of the string.");
            }
        };
        return forRunning(name -> {});
    }

    /** Parses the body of an activation procedure, which must hold nothing that Parley would refuse or skip. */
    Statement forProcedure(Consumer<List<String>> tables) {
        List<SimpleStatement> all = new ArrayList<>();
        observer = all::add;
        Statement body = forRunning(tables);
        if (!parsing.refused.isEmpty()) {
            throw parsing.refused.get(0).error();
        }
        for (SimpleStatement simple : all) {
            Token verb = simple.tokens().get(0);
            if (!(simple.statement() instanceof ActionStatement || verb.isAny("SET"))
                    || verb.isAny("ALTER", "DROP", "BACKUP")) {
                throw verb.at().error(SqlErrorNumber.NOT_SUPPORTED, "A procedure cannot hold this " + verb.key() + ".");
            }
        }
        return body;
    }

    private boolean reachesItsEnd() {
        try {
            until("");
            return !parsing.endsInBody;
        } catch (ScriptError e) {
            return !tokens.is(Token.Kind.END);
        }
    }

    /**
     * Reads statements to the end of a block.
     *
     * @param closer the words that end the block, or nothing for the batch
     */
    private Statement until(String closer) {
        List<Statement> statements = new ArrayList<>();
        while (!tokens.is(Token.Kind.END) && (!tokens.is("END") || tokens.is("END CONVERSATION") || closer.isEmpty())) {
            Statement statement = statement();
            if (!statement.equals(NOTHING)) {
                statements.add(statement);
            }
        }
        if (!closer.isEmpty()) {
            tokens.moveTo(tokens.place());
            tokens.oneOf(closer);
        }
        return new ControlFlow.Block(statements);
    }

    private Statement statement() {
        if (tokens.is(";") || tokens.is("GO")) {
            tokens.next();
            return NOTHING;
        }
        ScriptPosition at = tokens.at();
        return tokens.nested(() -> at.get(this::compound));
    }

    private Statement compound() {
        ScriptPosition at = tokens.at();
        if (tokens.is("IF")) {
            return choice();
        }
        if (tokens.take("WHILE")) {
            if (loops++ == 0) {
                parsing.refusedBeforeLoop = parsing.refused.size();
            }
            parsing.receives.enterLoop();
            Expression condition = condition();
            Statement body = branch();
            parsing.receives.leaveLoop();
            if (--loops == 0) {
                parsing.refusedBeforeLoop = null;
            }
            return new ControlFlow.While(at, condition, body);
        }
        if (tokens.take("BEGIN TRY")) {
            Statement body = until("END TRY");
            ScriptPosition handlerAt = tokens.at();
            tokens.take(";");
            tokens.expect("BEGIN CATCH");
            return new ControlFlow.Try(body, handlerAt, until("END CATCH"));
        }
        if (tokens.is("BEGIN")
                && !tokens.peek(1).isAny("TRAN", "TRANSACTION", "DISTRIBUTED", "DIALOG", "CONVERSATION")) {
            tokens.next();
            return until("END");
        }
        if (tokens.peek().isAny("BREAK", "CONTINUE", "RETURN")) {
            return jump();
        }
        int start = tokens.place();
        Statement statement = simple();
        if (statement instanceof DefinitionStatement define) {
            parsing.defines.add(define);
        }
        parsing.receives.note(tokens.since(start));
        SimpleStatement simple = new SimpleStatement(tokens.since(start), statement);
        observer.accept(simple);
        return simple;
    }

    private Statement choice() {
        ScriptPosition at = tokens.next().at();
        int start = tokens.place();
        Expression condition = condition();
        List<Token> source = tokens.since(start);
        int definesBefore = parsing.defines.size();
        Statement then = branch();
        while (tokens.is(";")) {
            tokens.next();
        }
        Statement otherwise = tokens.take("ELSE") ? branch() : NOTHING;
        List<DefinitionStatement> guarded = tokens.since(start).stream().anyMatch(token -> token.isAny("USE"))
                ? List.of()
                : List.copyOf(parsing.defines.subList(definesBefore, parsing.defines.size()));
        return new ControlFlow.If(at, condition, source, then, otherwise, guarded);
    }

    /** Reads the body of an IF or a WHILE. A leading semicolon, as in ;SEND or ;THROW, is not an empty statement. */
    private Statement branch() {
        tokens.take(";");
        return statement();
    }

    private Expression condition() {
        int start = tokens.place();
        try {
            return tokens.at().get(() -> parsing.expressions().condition());
        } catch (ScriptError e) {
            if (tokens.place() == start && tokens.isBetweenStatements()) {
                throw e;
            }
            parsing.refuse(parsing.skipFrom(start), e, false);
            noteMistake(e, false);
            return scope -> {
                throw e;
            };
        }
    }

    private Statement jump() {
        Token word = tokens.next();
        if (loops == 0 && !word.isAny("RETURN")) {
            throw word.at().error(SqlErrorNumber.JUMP_OUTSIDE_LOOP, word.key() + " belongs inside a WHILE.");
        }
        if (word.isAny("RETURN") && !tokens.isBetweenStatements()) {
            parsing.expressions().value();
        }
        return new ControlFlow.Jump(new StatementOrigin(word.at(), word.key()), Statement.Flow.valueOf(word.key()));
    }

    private Statement simple() {
        int start = tokens.place();
        Token verb = tokens.peek();
        Statement known = new GeneralSqlParser(parsing).statement();
        if (known != null) {
            return known;
        }
        ActionStatement.Effect effect;
        try {
            effect = verb.at().get(this::effect).orElse(null);
            if (effect != null && !tokens.isBetweenStatements() && !tokens.is("WITH")) {
                throw tokens.expected("the next statement");
            }
        } catch (ScriptError e) {
            noteMistake(e, verb.isAny("DECLARE"));
            return parsing.refuse(parsing.skipFrom(start), e, false);
        }
        if (effect == null) {
            throw tokens.expected("a statement");
        }
        return new ActionStatement(StatementOrigin.of(tokens, start), effect);
    }

    private Optional<ActionStatement.Effect> effect() {
        return Optional.ofNullable(new ConversationParser(parsing).statement())
                .or(() -> Optional.ofNullable(new SessionParser(parsing).statement()))
                .or(() -> Optional.ofNullable(new DataParser(parsing).statement()))
                .or(() -> Optional.ofNullable(new CursorParser(parsing).statement()));
    }

    /**
     * Notes an error that keeps the batch from starting. Valid but unsupported T-SQL fails only when it is reached,
     * unless it is {@code needed} to parse later statements, as a DECLARE is.
     */
    private void noteMistake(ScriptError error, boolean needed) {
        if (firstMistake == null && (needed || !error.isUnsupported())) {
            firstMistake = error;
        }
    }
}
