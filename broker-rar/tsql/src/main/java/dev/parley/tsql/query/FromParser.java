package dev.parley.tsql.query;

import dev.parley.tsql.expression.TableVariable;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;

/** Reads a FROM clause. */
final class FromParser {

    private final ExpressionParser parser;
    private final Tokens tokens;

    FromParser(ExpressionParser parser) {
        this.parser = parser;
        tokens = parser.tokens();
    }

    /** Skips table and query hints. They have no effect, since no query takes a lock or has a plan. */
    static void skipHints(Tokens tokens, String word) {
        if (tokens.is(word + " (") || tokens.is("( NOLOCK )")) {
            int depth = 0;
            do {
                Token token = tokens.next();
                depth += token.isAny("(") ? 1 : token.isAny(")") ? -1 : 0;
            } while ((depth > 0 || tokens.is("(")) && !tokens.is(Token.Kind.END));
        }
    }

    List<FromItem> sources() {
        List<FromItem> sources = new ArrayList<>(List.of(source(FromItem.Join.INNER, false)));
        while (true) {
            if (tokens.takeAny(",", "CROSS JOIN").isPresent()) {
                sources.add(source(FromItem.Join.INNER, false));
            } else if (tokens.peek(1).isAny("APPLY")) {
                sources.add(source(
                        FromItem.Join.valueOf(
                                tokens.oneOf("CROSS APPLY", "OUTER APPLY").replace(' ', '_')),
                        false));
            } else if (tokens.peek().isAny("JOIN", "INNER", "LEFT", "RIGHT", "FULL")) {
                FromItem.Join join = FromItem.Join.valueOf(
                        tokens.takeAny("INNER", "LEFT", "RIGHT", "FULL").orElse("INNER"));
                tokens.oneOf("JOIN", "OUTER JOIN");
                sources.add(source(join, true));
            } else {
                return sources;
            }
            tokens.link();
        }
    }

    /** Reads what follows a name in a WITH clause. */
    SqlQuery definition() {
        List<String> names = columnNames();
        tokens.expect("AS");
        SqlQuery query = tokens.parenthesized(() -> parser.select().query());
        tokens.link();
        return scope -> query.open(scope).renamed(names);
    }

    private FromItem source(FromItem.Join join, boolean hasCondition) {
        boolean derived = tokens.is("(");
        SqlQuery query = derived ? tokens.parenthesized(this::derived) : named();
        String own = tokens.peek(-1).content();
        String alias = tokens.take("AS") || tokens.isOptionalName() ? tokens.name() : own;
        List<String> names = derived ? columnNames() : List.of();
        skipHints(tokens, "WITH");
        if (hasCondition) {
            tokens.expect("ON");
        }
        return new FromItem(
                alias,
                scope -> query.open(scope).renamed(names),
                join,
                hasCondition ? parser.condition() : SelectParser.ALWAYS);
    }

    private List<String> columnNames() {
        return tokens.is("(") ? tokens.parenthesized(() -> tokens.list(tokens::name)) : List.of();
    }

    private SqlQuery derived() {
        return tokens.take("VALUES")
                ? parser.select().values()
                : parser.select().query();
    }

    private SqlQuery named() {
        ScriptPosition at = tokens.at();
        boolean variable = tokens.is(Token.Kind.VARIABLE);
        if (variable && !tokens.peek(1).isAny(".")) {
            TableVariable table = parser.variables().table(tokens);
            return scope -> table.table();
        }
        List<String> name = variable ? List.of() : tokens.dottedName();
        if (variable || (tokens.is("(") && !tokens.is("( NOLOCK )"))) {
            throw at.error(SqlErrorNumber.NOT_SUPPORTED, "Functions that return a table are not supported.");
        }
        SqlQuery defined = name.size() == 1 ? parser.namedQueries().get(name.get(0)) : null;
        if (defined != null) {
            return defined;
        }
        parser.noteTable(at, name);
        return scope -> at.get(() -> scope.environment().table(name));
    }
}
