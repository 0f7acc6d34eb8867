package dev.parley.tsql.query;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Column;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.expression.Variable;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Reads one query. */
public final class SelectParser {

    static final Expression ALWAYS = new Expression.Constant(Value.of(true));

    private static final Expression NO_LIMIT = new Expression.Constant(Value.of(Long.MAX_VALUE));

    private final ExpressionParser parser;
    private final Tokens tokens;

    private boolean assigns;

    SelectParser(ExpressionParser parser) {
        this.parser = parser;
        tokens = parser.tokens();
    }

    public SqlQuery query() {
        return tokens.nested(() -> {
            if (tokens.take("WITH")) {
                do {
                    withItem();
                } while (tokens.take(","));
            }
            SqlQuery query = term();
            while (tokens.peek().isAny("UNION", "EXCEPT", "INTERSECT")) {
                query = combined(query);
                tokens.link();
            }
            query = tokens.take("ORDER BY") ? ordered(query) : query;
            query = tokens.take("FOR XML") ? ForXml.parse(tokens, query, parser.namespaces()) : query;
            FromParser.skipHints(tokens, "OPTION");
            return query;
        });
    }

    /** Whether the query that has been read sets variables, and so has no result. */
    public boolean assigns() {
        return assigns;
    }

    /** The rows after VALUES. */
    public SqlQuery values() {
        List<List<Expression>> rows = tokens.list(() -> tokens.parenthesized(() -> tokens.list(parser::value)));
        if (rows.stream().anyMatch(row -> row.size() != rows.get(0).size())) {
            throw tokens.at()
                    .error(
                            SqlErrorNumber.VALUES_COLUMN_COUNT,
                            "Each row of VALUES must have the same number of columns.");
        }
        return scope -> new Table(
                Collections.nCopies(rows.get(0).size(), ""),
                needs -> rows.stream()
                        .map(row -> row.stream().map(value -> value.in(scope)).toList()));
    }

    /** A TOP clause if there is one, as a number of rows. */
    public Expression top() {
        if (!tokens.take("TOP")) {
            return NO_LIMIT;
        }
        Expression count = parser.operand();
        if (tokens.is("PERCENT") || tokens.is("WITH TIES")) {
            throw tokens.at().error(SqlErrorNumber.NOT_SUPPORTED, "TOP is supported only with a number of rows.");
        }
        return scope -> {
            Value rows = count.in(scope);
            if (rows.isNull() || rows.whole() < 0) {
                throw new BrokerException(SqlErrorNumber.BAD_TOP, "TOP is " + rows + ". Give 0 or more.");
            }
            return rows;
        };
    }

    /**
     * Reads a select list.
     *
     * @param mixedError the number of the error for a list that both assigns and selects
     */
    public Projection projection(int mixedError) {
        ScriptPosition at = tokens.at();
        Projection projection = new Projection(tokens.list(this::item));
        assigns = projection.assigns();
        if (assigns && !projection.items().stream().allMatch(Projection.Assignment.class::isInstance)) {
            throw at.error(mixedError, "This list both sets variables and returns columns. Do one or the other.");
        }
        return projection;
    }

    /** Refuses a column that has been named and that this row lacks. */
    public void check(Scope header) {
        parser.references().columns().forEach(header::valueOf);
    }

    private void withItem() {
        if (tokens.take("XMLNAMESPACES")) {
            tokens.parenthesized(() -> tokens.list(this::namespace));
        } else {
            parser.namedQueries().put(tokens.name(), new FromParser(parser).definition());
        }
    }

    private String namespace() {
        ScriptPosition at = tokens.at();
        boolean isDefault = tokens.take("DEFAULT");
        String uri = tokens.string();
        if (!isDefault) {
            tokens.expect("AS");
        }
        String prefix = isDefault ? "" : tokens.name();
        if (parser.namespaces().putIfAbsent(prefix, uri) != null) {
            throw at.error(
                    SqlErrorNumber.SYNTAX,
                    (isDefault ? "DEFAULT" : "The prefix " + prefix) + " is declared twice. Keep one.");
        }
        return prefix;
    }

    /** Reads queries joined by one set operator. However many there are, they count as one level of nesting. */
    private SqlQuery combined(SqlQuery first) {
        String operator = tokens.oneOf("UNION ALL", "UNION", "EXCEPT", "INTERSECT");
        List<SqlQuery> rest = new ArrayList<>();
        do {
            rest.add(tokens.apart(() -> parser.select().term()));
        } while (tokens.is(operator) && !tokens.is(operator + " ALL") && tokens.take(operator));
        return SetOperation.of(operator, first, rest);
    }

    private SqlQuery term() {
        if (tokens.is("(")) {
            // Wrapped, so that an ORDER BY outside the parentheses does not replace the one inside.
            SqlQuery inner = tokens.parenthesized(() -> parser.select().query());
            return scope -> inner.open(scope).renamed(List.of());
        }
        tokens.expect("SELECT");
        boolean distinct = tokens.takeAny("DISTINCT", "ALL").equals(Optional.of("DISTINCT"));
        Expression top = top();
        Projection projection = projection(SqlErrorNumber.SELECT_ASSIGNS_AND_RETURNS);
        List<Column> selected = List.copyOf(parser.references().outsideAggregates());
        if (tokens.is("INTO")) {
            throw tokens.at()
                    .error(
                            SqlErrorNumber.NOT_SUPPORTED,
                            "SELECT INTO is not supported: Parley has no user tables. Use a table variable.");
        }
        int start = tokens.place();
        List<FromItem> sources = tokens.take("FROM") ? new FromParser(parser).sources() : List.of();
        Expression where = tokens.take("WHERE") ? parser.condition() : ALWAYS;
        Grouping grouping = grouping(selected);
        boolean bodies = BodyUse.reads(tokens.since(start));
        return new Select(
                distinct,
                top,
                projection,
                new From(sources, where, parser.references().columns(), bodies),
                grouping,
                Ordering.NONE);
    }

    private BodyUse bodyUseSince(int start) {
        return BodyUse.reads(tokens.since(start)) ? BodyUse.READ : BodyUse.NONE;
    }

    private Grouping grouping(List<Column> selected) {
        List<Column> named = parser.references().columns();
        int before = named.size();
        List<Expression> keys = tokens.take("GROUP BY") ? tokens.list(parser::value) : List.of();
        List<Column> ungrouped = new ArrayList<>(selected);
        named.subList(before, named.size())
                .forEach(key -> ungrouped.removeIf(column -> column.name().equalsIgnoreCase(key.name())));
        Expression having = tokens.take("HAVING") ? parser.condition() : ALWAYS;
        return new Grouping(keys, having, parser.references().aggregates(), ungrouped);
    }

    private SqlQuery ordered(SqlQuery query) {
        Ordering ordering = new Ordering(tokens.list(() -> {
            int start = tokens.place();
            return new Ordering.Key(
                    parser.value(), tokens.takeAny("ASC", "DESC").equals(Optional.of("DESC")), bodyUseSince(start));
        }));
        // A bare name may be an alias of the select list.
        ordering.keys().forEach(key -> parser.references().columns().remove(key.value()));
        if (query instanceof Select select) {
            return select.orderedBy(ordering);
        }
        From from = new From(List.of(new FromItem("", query, FromItem.Join.INNER, ALWAYS)), ALWAYS, List.of(), false);
        Grouping none = new Grouping(List.of(), ALWAYS, List.of(), List.of());
        return new Select(false, NO_LIMIT, new Projection(List.of(new Projection.Star(""))), from, none, ordering);
    }

    private Projection.Item item() {
        int qualifiers = 0;
        while (tokens.peek(qualifiers + 1).isAny(".")) {
            qualifiers += 2;
        }
        if (tokens.peek(qualifiers).isAny("*")) {
            String qualifier =
                    qualifiers == 0 ? "" : tokens.peek(qualifiers - 2).content();
            tokens.moveTo(tokens.place() + qualifiers + 1);
            return new Projection.Star(qualifier);
        }
        if (tokens.is(Token.Kind.VARIABLE) && tokens.peek(1).key().matches("[-+*/%&|^]?=")) {
            Variable variable = parser.variables().scalar(tokens);
            int start = tokens.place();
            return new Projection.Assignment(variable, parser.assignedTo(variable), bodyUseSince(start));
        }
        if ((tokens.isName() || tokens.is(Token.Kind.STRING)) && tokens.peek(1).isAny("=")) {
            String alias = alias();
            tokens.next();
            int start = tokens.place();
            return output(alias, parser.value(), bodyUseSince(start));
        }
        int start = tokens.place();
        Expression value = parser.value();
        BodyUse body = bodyUseSince(start);
        if (tokens.take("AS") || tokens.isOptionalName() || tokens.is(Token.Kind.STRING)) {
            return output(alias(), value, body);
        }
        return output(value instanceof Column column ? column.name() : "", value, body);
    }

    private static Projection.Output output(String name, Expression value, BodyUse body) {
        boolean passed = Table.isBody(name) && value instanceof Column column && Table.isBody(column.name());
        return new Projection.Output(name, value, passed ? BodyUse.PASSED : body);
    }

    private String alias() {
        return tokens.is(Token.Kind.STRING) ? tokens.string() : tokens.name();
    }
}
