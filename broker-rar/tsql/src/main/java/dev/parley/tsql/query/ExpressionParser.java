package dev.parley.tsql.query;

import dev.parley.tsql.expression.Comparison;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.LogicalExpression;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.expression.TextFunctions;
import dev.parley.tsql.expression.Variables;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.Operators;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Reads values and conditions, from the loosest operator to the tightest. */
public final class ExpressionParser {

    private final Tokens tokens;
    private final Variables variables;
    private final BiConsumer<ScriptPosition, List<String>> tables;
    private final ColumnReferences references = new ColumnReferences();
    private final Map<String, SqlQuery> namedQueries;
    private final Map<String, String> namespaces;

    /** Tells {@code tables} of each queue, view or table that a FROM clause names. */
    public ExpressionParser(Tokens tokens, Variables variables, BiConsumer<ScriptPosition, List<String>> tables) {
        this(tokens, variables, tables, new TreeMap<>(String.CASE_INSENSITIVE_ORDER), new LinkedHashMap<>());
    }

    private ExpressionParser(
            Tokens tokens,
            Variables variables,
            BiConsumer<ScriptPosition, List<String>> tables,
            Map<String, SqlQuery> namedQueries,
            Map<String, String> namespaces) {
        this.tokens = tokens;
        this.variables = variables;
        this.tables = tables;
        this.namedQueries = namedQueries;
        this.namespaces = namespaces;
    }

    public Expression condition() {
        return joined("OR", () -> joined("AND", this::negation));
    }

    public Expression value() {
        return chain(() -> chain(this::signed, "*", "/", "%"), "+", "-", "&", "|", "^");
    }

    /** Reads one operand and no operator after it. TOP needs this, since the * of a select list may follow. */
    public Expression operand() {
        return signed();
    }

    /** Reads {@code =}, or {@code +=} and the like, and what follows it. */
    public Expression assignedTo(Expression target) {
        String operator = tokens.oneOf("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=");
        Expression value = value();
        return operator.equals("=")
                ? value
                : scope -> Operators.apply(operator.substring(0, 1), target.in(scope), value.in(scope));
    }

    public SelectParser select() {
        return new SelectParser(new ExpressionParser(tokens, variables, tables, namedQueries, namespaces));
    }

    Tokens tokens() {
        return tokens;
    }

    Variables variables() {
        return variables;
    }

    void noteTable(ScriptPosition at, List<String> name) {
        tables.accept(at, name);
    }

    ColumnReferences references() {
        return references;
    }

    /** The queries that the statement's WITH clause names. */
    Map<String, SqlQuery> namedQueries() {
        return namedQueries;
    }

    /** The URIs of the statement's XMLNAMESPACES clause, by their prefix. That of DEFAULT is empty. */
    Map<String, String> namespaces() {
        return namespaces;
    }

    private Expression joined(String word, Supplier<Expression> part) {
        List<Expression> parts = new ArrayList<>();
        do {
            parts.add(part.get());
        } while (takeQuietly(word));
        return LogicalExpression.of(word.equals("AND"), parts);
    }

    private Expression negation() {
        if (takeQuietly("NOT")) {
            return LogicalExpression.not(tokens.nested(this::negation));
        }
        if (takeQuietly("EXISTS")) {
            SqlQuery query = tokens.parenthesized(() -> select().query());
            return scope ->
                    Value.of(query.open(scope).rows(Table.Bodies.FEW).findAny().isPresent());
        }
        Expression left = value();
        if (tokens.peek().isAny("=", "<>", "!=", "<", ">", "<=", ">=", "!<", "!>")) {
            return new Comparison(tokens.next().key(), left, value());
        }
        if (takeQuietly("IS")) {
            boolean wanted = tokens.oneOf("NULL", "NOT NULL").equals("NULL");
            return scope -> Value.of(left.in(scope).isNull() == wanted);
        }
        if (takeQuietly("NOT")) {
            return LogicalExpression.not(test(left));
        }
        return tokens.peek().isAny("LIKE", "IN", "BETWEEN") ? test(left) : left;
    }

    private Expression test(Expression left) {
        String test = tokens.oneOf("LIKE", "IN", "BETWEEN");
        if (test.equals("IN")) {
            return tokens.parenthesized(() -> among(left));
        }
        Expression right = value();
        if (test.equals("BETWEEN")) {
            tokens.expect("AND");
            return new LogicalExpression(
                    true, List.of(new Comparison(">=", left, right), new Comparison("<=", left, value())));
        }
        Expression escape = takeQuietly("ESCAPE") ? value() : new Expression.Constant(Value.of(""));
        return scope -> TextFunctions.like(left.in(scope), right.in(scope), escape.in(scope));
    }

    private Expression among(Expression left) {
        if (!tokens.is("SELECT")) {
            return LogicalExpression.of(false, tokens.list(() -> new Comparison("=", left, value())));
        }
        SqlQuery query = select().query();
        return scope -> {
            Expression sought = new Expression.Constant(left.in(scope));
            // The values are not collected, as they may be message bodies.
            AtomicBoolean unknown = new AtomicBoolean();
            boolean found = OperandParser.column(query.open(scope)).anyMatch(value -> {
                Value equal = new Comparison("=", sought, new Expression.Constant(value)).in(scope);
                unknown.compareAndSet(false, equal.isNull());
                return equal.isTrue();
            });
            return found || !unknown.get() ? Value.of(found) : Value.NULL;
        };
    }

    /** Reads operands joined by operators into a flat list, so that a thousand concatenations need no deep stack. */
    private Expression chain(Supplier<Expression> operand, String... operators) {
        Expression first = operand.get();
        List<Map.Entry<String, Expression>> rest = new ArrayList<>();
        while (tokens.peek().isAny(operators)) {
            rest.add(Map.entry(tokens.next().key(), operand.get()));
        }
        return rest.isEmpty()
                ? first
                : scope -> {
                    Value result = first.in(scope);
                    for (Map.Entry<String, Expression> step : rest) {
                        result = Operators.apply(
                                step.getKey(), result, step.getValue().in(scope));
                    }
                    return result;
                };
    }

    private Expression signed() {
        if (!tokens.peek().isAny("+", "-", "~")) {
            return tokens.nested(() -> new OperandParser(this).next());
        }
        String sign = tokens.next().key();
        Expression operand = tokens.nested(this::signed);
        return sign.equals("+")
                ? operand
                : scope -> Operators.apply("-", Value.of(sign.equals("~") ? -1 : 0), operand.in(scope));
    }

    /**
     * Takes a word without noting it as expected. An operator can follow almost anything, so syntax errors list none.
     */
    private boolean takeQuietly(String word) {
        return tokens.is(word) && tokens.take(word);
    }
}
