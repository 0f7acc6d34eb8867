package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.TableVariable;
import dev.parley.tsql.expression.Variable;
import dev.parley.tsql.query.Projection;
import dev.parley.tsql.query.SelectParser;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.Value;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Reads RECEIVE and GET CONVERSATION GROUP, alone or in a WAITFOR. */
final class ReceiveParser {

    private static final Duration FOR_EVER = ChronoUnit.CENTURIES.getDuration();

    /** A statement that can wait for a queue. */
    interface Wait {
        void run(ScriptSession session, Duration patience);
    }

    private final ParsingState parsing;
    private final Tokens tokens;

    ReceiveParser(ParsingState parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
    }

    ActionStatement.Effect statement() {
        if (!tokens.take("WAITFOR (")) {
            Wait statement = waitable();
            return session -> statement.run(session, Duration.ZERO);
        }
        Wait statement = waitable();
        tokens.take(";");
        tokens.expect(")");
        RequiredValue timeout = tokens.take(", TIMEOUT")
                ? RequiredValue.value(parsing, BrokerException.INVALID_ARGUMENT, "TIMEOUT")
                : RequiredValue.of(-1);
        return session -> {
            int millis = timeout.in(session).integer();
            if (millis < -1) {
                throw new BrokerException(
                        BrokerException.INVALID_ARGUMENT,
                        "TIMEOUT is " + millis + ". Give milliseconds, or -1 to wait for ever.");
            }
            statement.run(session, millis == -1 ? FOR_EVER : Duration.ofMillis(millis));
        };
    }

    private Wait waitable() {
        return tokens.oneOf("RECEIVE", "GET CONVERSATION GROUP").equals("RECEIVE") ? receive() : nextGroup();
    }

    private Wait nextGroup() {
        Variable group = parsing.variables.scalar(tokens);
        tokens.expect("FROM");
        QualifiedName queue = tokens.qualifiedName();
        return (session, patience) -> {
            boolean found = session.waiting()
                    .until(
                            queue,
                            patience,
                            () -> !group.set(Value.of(session.transactions()
                                            .call(statements -> session.access().nextGroup(statements, queue))))
                                    .isNull());
            session.runner().count(found ? 1 : 0);
        };
    }

    private Wait receive() {
        ScriptPosition start = tokens.peek(-1).at();
        SelectParser list = parsing.expressions().select();
        Expression top = list.top();
        Projection projection = list.projection(SqlErrorNumber.RECEIVE_ASSIGNS_AND_RETURNS);
        tokens.expect("FROM");
        QualifiedName queue = tokens.qualifiedName();
        ScriptPosition at = tokens.at();
        TableVariable into = tokens.take("INTO") ? parsing.variables.table(tokens) : null;
        if (into != null && projection.assigns()) {
            throw at.error(
                    SqlErrorNumber.RECEIVE_ASSIGNS_WITH_INTO,
                    "This RECEIVE both sets variables and has INTO. Do one or the other.");
        }
        ReceiveStatement.Filter filter = tokens.take("WHERE") ? filter() : null;
        // In a loop, what is written before the RECEIVE runs after it too.
        int refusedBefore = parsing.refusedBeforeLoop != null ? parsing.refusedBeforeLoop : parsing.refused.size();
        return new ReceiveStatement(
                start,
                queue,
                top,
                filter,
                projection,
                list::check,
                into,
                () -> parsing.refused.stream().skip(refusedBefore).findFirst());
    }

    private ReceiveStatement.Filter filter() {
        if (tokens.is("(")) {
            return tokens.nested(() -> tokens.parenthesized(this::filter));
        }
        String column = tokens.peek().content().toLowerCase(Locale.ROOT);
        if (!column.matches("conversation_(handle|group_id)")) {
            throw tokens.expected("conversation_handle or conversation_group_id");
        }
        tokens.next();
        tokens.expect("=");
        boolean dialog = column.endsWith("handle");
        return new ReceiveStatement.Filter(
                dialog,
                RequiredValue.value(parsing, dialog ? ErrorNumber.HANDLE_NULL : ErrorNumber.GROUP_NULL, column));
    }
}
