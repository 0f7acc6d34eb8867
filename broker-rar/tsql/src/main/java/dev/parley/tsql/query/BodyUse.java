package dev.parley.tsql.query;

import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.syntax.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** What a part of a query does with {@code message_body}. It decides when bodies are read from the store. */
enum BodyUse {
    /** Nothing, or it asks only for the size. */
    NONE,
    /** A column of the result is the body as it is, under its own name. */
    PASSED,
    READ;

    /** Whether these tokens look at a body's bytes. A subquery that only passes a body on does not. */
    static boolean reads(List<Token> tokens) {
        Deque<Boolean> outer = new ArrayDeque<>();
        boolean inSelectList = false;
        for (int place = 0; place < tokens.size(); place++) {
            Token token = tokens.get(place);
            if (token.isAny("(")) {
                outer.push(inSelectList);
                inSelectList = false;
            } else if (token.isAny(")") && !outer.isEmpty()) {
                inSelectList = outer.pop();
            } else if (token.isAny("SELECT", "FROM")) {
                inSelectList = token.isAny("SELECT");
            } else if (Table.isBody(token.content()) && readsAt(tokens, place, inSelectList)) {
                return true;
            }
        }
        return false;
    }

    /** Loads the bodies in a row that has this header's tables. It is false for a row whose message has gone. */
    static Predicate<Scope> loader(Scope header) {
        List<Predicate<Scope>> loaders = new ArrayList<>();
        for (int table = 0; table < header.bindings().size(); table++) {
            List<String> columns = header.bindings().get(table).columns();
            for (int column = 0; column < columns.size(); column++) {
                if (Table.isBody(columns.get(column))) {
                    Expression cell = Projection.cell(table, column);
                    loaders.add(row -> cell.in(row).load());
                }
            }
        }
        return loaders.stream().reduce(row -> true, Predicate::and);
    }

    private static boolean readsAt(List<Token> tokens, int name, boolean inSelectList) {
        int before = name - 1;
        while (is(tokens, before, ".")) {
            before -= 2;
        }
        boolean measured = is(tokens, before - 1, "DATALENGTH") && is(tokens, before, "(") && is(tokens, name + 1, ")");
        boolean tested = is(tokens, name + 1, "IS")
                && (before < 0 || is(tokens, before, "WHERE", "WHEN", "AND", "OR", "NOT", "("));
        boolean passed = inSelectList && is(tokens, before, "SELECT", ",", ")") && is(tokens, name + 1, ",", "FROM");
        return !measured && !tested && !passed;
    }

    private static boolean is(List<Token> tokens, int place, String... keys) {
        return place >= 0 && place < tokens.size() && tokens.get(place).isAny(keys);
    }
}
