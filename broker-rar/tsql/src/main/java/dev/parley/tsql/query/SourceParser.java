package dev.parley.tsql.query;

import dev.parley.tsql.syntax.Position;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;

/** Reads a FROM clause. */
final class SourceParser {

    private final ExpressionParser parser;
    private final Tokens tokens;

    SourceParser(ExpressionParser parser) {
        this.parser = parser;
        tokens = parser.tokens();
    }

    /** No query takes a lock or has a plan, so hints mean nothing. */
    static void skipHints(Tokens tokens, String word) {
        if (tokens.is(word + " (") || tokens.is("( NOLOCK )")) {
            int depth = 0;
            do {
                Token token = tokens.next();
                depth += token.isAny("(") ? 1 : token.isAny(")") ? -1 : 0;
            } while ((depth > 0 || tokens.is("(")) && !tokens.is(Token.Kind.END));
        }
    }

    List<Source> sources() {
        List<Source> sources = new ArrayList<>(List.of(source(Source.Join.INNER, false)));
        while (true) {
            if (tokens.takeAny(",", "CROSS JOIN").isPresent()) {
                sources.add(source(Source.Join.INNER, false));
            } else if (tokens.peek(1).isAny("APPLY")) {
                sources.add(source(
                        Source.Join.valueOf(
                                tokens.oneOf("CROSS APPLY", "OUTER APPLY").replace(' ', '_')),
                        false));
            } else if (tokens.peek().isAny("JOIN", "INNER", "LEFT", "RIGHT", "FULL")) {
                Source.Join join = Source.Join.valueOf(
                        tokens.takeAny("INNER", "LEFT", "RIGHT", "FULL").orElse("INNER"));
                tokens.oneOf("JOIN", "OUTER JOIN");
                sources.add(source(join, true));
            } else {
                return sources;
            }
            tokens.link();
        }
    }

    /** What follows the name in a WITH clause. */
    Query definition() {
        List<String> names = columnNames();
        tokens.expect("AS");
        Query query = tokens.parenthesized(() -> parser.select().query());
        tokens.link();
        return scope -> query.open(scope).renamed(names);
    }

    private Source source(Source.Join join, boolean hasCondition) {
        boolean derived = tokens.is("(");
        Query query = derived ? tokens.parenthesized(this::derived) : named();
        String own = tokens.peek(-1).content();
        String alias = tokens.take("AS") || tokens.isOptionalName() ? tokens.name() : own;
        List<String> names = derived ? columnNames() : List.of();
        skipHints(tokens, "WITH");
        if (hasCondition) {
            tokens.expect("ON");
        }
        return new Source(
                alias,
                scope -> query.open(scope).renamed(names),
                join,
                hasCondition ? parser.condition() : SelectParser.ALWAYS);
    }

    private List<String> columnNames() {
        return tokens.is("(") ? tokens.parenthesized(() -> tokens.list(tokens::name)) : List.of();
    }

    private Query derived() {
        return tokens.take("VALUES")
                ? parser.select().values()
                : parser.select().query();
    }

    private Query named() {
        Position at = tokens.at();
        boolean variable = tokens.is(Token.Kind.VARIABLE);
        if (variable && !tokens.peek(1).isAny(".")) {
            TableVariable table = parser.variables().table(tokens);
            return scope -> table.table();
        }
        List<String> name = variable ? List.of() : tokens.dottedName();
        if (variable || (tokens.is("(") && !tokens.is("( NOLOCK )"))) {
            throw at.error(ScriptError.NOT_SUPPORTED, "Functions that return a table are not supported.");
        }
        Query defined = name.size() == 1 ? parser.namedQueries().get(name.get(0)) : null;
        if (defined != null) {
            return defined;
        }
        parser.noteTable(at, name);
        return scope -> at.get(() -> scope.environment().table(name));
    }
}
