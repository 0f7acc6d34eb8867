package dev.parley.tsql.run;

import dev.parley.engine.error.ErrorNumber;
import dev.parley.tsql.expression.Variables;
import dev.parley.tsql.query.ExpressionParser;
import dev.parley.tsql.syntax.ReceiveOrder;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.StatementEnd;
import dev.parley.tsql.syntax.StatementOrigin;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.views.TableResolver;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the parsers of one batch share. */
final class ParsingState {

    final Tokens tokens;
    final Variables variables;

    /** The statements of the batch that will fail if they are reached. */
    final List<RefusedStatement> refused = new ArrayList<>();

    final ReceiveOrder receives = new ReceiveOrder();

    /** The definitions that have been read so far. */
    final List<DefinitionStatement> defines = new ArrayList<>();

    /** Refuses a name that is no queue or view. Null if the batch is not to be run, or has no RECEIVE. */
    @Nullable
    Consumer<List<String>> tables;

    /** How many of the refused statements come before the outermost WHILE that is being read; null outside one. */
    @Nullable
    Integer refusedBeforeLoop;

    /** Whether a procedure's body or the like has taken the rest of the batch, so that only GO can end it. */
    boolean endsInBody;

    ParsingState(Tokens tokens, Variables variables) {
        this.tokens = tokens;
        this.variables = variables;
    }

    ExpressionParser expressions() {
        return new ExpressionParser(tokens, variables, this::checkTable);
    }

    /** Reads a statement's tokens without understanding them. */
    StatementOrigin skipFrom(int start) {
        tokens.moveTo(start);
        StatementEnd.skip(tokens);
        return StatementOrigin.of(tokens, start);
    }

    Statement refuse(StatementOrigin origin, ScriptError error, boolean security) {
        RefusedStatement statement = new RefusedStatement(origin, error, security);
        refused.add(statement);
        receives.unsupported(error);
        return statement;
    }

    /** Notes a query of an unknown table as a refused statement, so that no RECEIVE is committed before it fails. */
    private void checkTable(ScriptPosition at, List<String> name) {
        Consumer<List<String>> known = tables;
        if (known == null) {
            return;
        }
        try {
            at.run(() -> known.accept(name));
        } catch (ScriptError e) {
            if (e.errorNumber() == ErrorNumber.NO_SUCH_QUEUE
                    && defines.stream().noneMatch(define -> define.isAboutQueue(TableResolver.qualified(name)))) {
                refuse(new StatementOrigin(at, String.join(".", name)), e, false);
            }
        }
    }
}
