package dev.parley.tsql.query;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Column;
import dev.parley.tsql.expression.Comparison;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads what operators work on: constants, variables, columns, calls, CASE and subqueries. */
final class OperandParser {

    private static final Expression NULL = new Expression.Constant(Value.NULL);

    private final ExpressionParser parser;
    private final Tokens tokens;

    OperandParser(ExpressionParser parser) {
        this.parser = parser;
        tokens = parser.tokens();
    }

    static Stream<Value> column(Table table) {
        if (table.columns().size() != 1) {
            throw new BrokerException(
                    SqlErrorNumber.SUBQUERY_COLUMN_COUNT, "This subquery must have exactly one column.");
        }
        return table.rows().map(row -> row.get(0));
    }

    Expression next() {
        Expression operand = plain();
        while (tokens.is(".") && tokens.peek(2).isAny("(")) {
            tokens.link();
            tokens.next();
            operand = new CallParser(parser).method(operand);
        }
        if (!tokens.is("COLLATE")) {
            return operand;
        }
        tokens.next();
        Token collation = tokens.next();
        Expression text = operand;
        return scope -> text.in(scope).collated(collation);
    }

    private Expression plain() {
        return switch (tokens.peek().kind()) {
            case NUMBER, STRING, BINARY -> new Expression.Constant(Value.literal(tokens.next()));
            case VARIABLE ->
                tokens.peek().text().startsWith("@@")
                        ? new CallParser(parser).bare()
                        : parser.variables().scalar(tokens);
            case SYMBOL, END -> parenthesized();
            case WORD, DELIMITED -> named();
        };
    }

    private Expression parenthesized() {
        if (!tokens.is("(")) {
            throw tokens.expected("a value");
        }
        if (!tokens.is("( SELECT")) {
            return tokens.parenthesized(parser::condition);
        }
        SqlQuery query = tokens.parenthesized(() -> parser.select().query());
        return scope -> {
            List<Value> found = column(query.open(scope)).limit(2).toList();
            if (found.size() > 1) {
                throw new BrokerException(
                        SqlErrorNumber.SUBQUERY_ROW_COUNT,
                        "The subquery gives more than one row, where one value is needed.");
            }
            return found.isEmpty() ? Value.NULL : found.get(0);
        };
    }

    private Expression named() {
        if (tokens.is("NULL") || tokens.is("CASE")) {
            return tokens.next().isAny("NULL") ? NULL : choice();
        }
        if (tokens.peek().isAny("CURRENT_TIMESTAMP", "CURRENT_USER", "SYSTEM_USER", "SESSION_USER")) {
            return new CallParser(parser).bare();
        }
        if (!tokens.isName() && !tokens.is("LEFT (") && !tokens.is("RIGHT (")) {
            throw tokens.expected("a value");
        }
        if (tokens.peek(1).isAny("(")) {
            return new CallParser(parser).call();
        }
        ScriptPosition at = tokens.at();
        String qualifier = "";
        String name = tokens.name();
        while (tokens.is(".") && !tokens.peek(2).isAny("(")) {
            tokens.next();
            qualifier = name;
            name = tokens.name();
        }
        return parser.references().add(new Column(at, qualifier, name));
    }

    private Expression choice() {
        Expression subject = tokens.is("WHEN") ? null : parser.value();
        List<Map.Entry<Expression, Expression>> branches = new ArrayList<>();
        tokens.expect("WHEN");
        do {
            Expression when = subject == null ? parser.condition() : new Comparison("=", subject, parser.value());
            tokens.expect("THEN");
            branches.add(Map.entry(when, parser.value()));
        } while (tokens.take("WHEN"));
        Expression otherwise = tokens.take("ELSE") ? parser.value() : NULL;
        tokens.expect("END");
        return scope -> branches.stream()
                .filter(branch -> branch.getKey().in(scope).isTrue())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(otherwise)
                .in(scope);
    }
}
