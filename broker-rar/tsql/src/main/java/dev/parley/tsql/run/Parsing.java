package dev.parley.tsql.run;

import dev.parley.tsql.query.ExpressionParser;
import dev.parley.tsql.query.Variables;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.StatementEnd;
import dev.parley.tsql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the parsers of one batch share. */
final class Parsing {

    final Tokens tokens;
    final Variables variables;

    /** The statements of the batch that will fail if they are reached. */
    final List<Refused> refused = new ArrayList<>();

    final ReceiveOrder receives = new ReceiveOrder();

    /** How many of the refused statements come before the outermost WHILE that is being read; null outside one. */
    @Nullable
    Integer refusedBeforeLoop;

    /** Whether a body has taken the rest of the batch, so that only GO can end it. */
    boolean endsInBody;

    Parsing(Tokens tokens, Variables variables) {
        this.tokens = tokens;
        this.variables = variables;
    }

    ExpressionParser expressions() {
        return new ExpressionParser(tokens, variables);
    }

    /** Reads a statement's tokens without understanding them. */
    Origin skipFrom(int start) {
        tokens.moveTo(start);
        StatementEnd.skip(tokens);
        return Origin.of(tokens, start);
    }

    Statement refuse(Origin origin, ScriptError error, boolean security) {
        Refused statement = new Refused(origin, error, security);
        refused.add(statement);
        receives.unsupported(error);
        return statement;
    }
}
