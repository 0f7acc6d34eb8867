package dev.parley.tsql.run;

import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.TableVariable;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Reads the columns and keys of a table variable. */
final class TableParser {

    private final ParsingState parsing;
    private final Tokens tokens;
    private final List<TableVariable.Field> fields = new ArrayList<>();
    private final List<List<String>> keys = new ArrayList<>();

    TableParser(ParsingState parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
    }

    TableVariable table() {
        tokens.expect("(");
        do {
            if (takeKey()) {
                keys.add(tokens.parenthesized(() -> tokens.list(this::keyColumn)));
            } else {
                column();
            }
        } while (tokens.take(",") && !tokens.is(")"));
        tokens.expect(")");
        return new TableVariable(fields, keys);
    }

    private void column() {
        String name = tokens.name();
        SqlType type = SqlType.parse(tokens, 1);
        boolean nullable = true;
        boolean identity = false;
        Expression defaultValue = new Expression.Constant(Value.NULL);
        while (!tokens.is(",") && !tokens.is(")")) {
            if (takeKey()) {
                keys.add(List.of(name));
                continue;
            }
            switch (tokens.oneOf("NULL", "NOT NULL", "IDENTITY", "DEFAULT", "COLLATE")) {
                case "NOT NULL" -> nullable = false;
                case "DEFAULT" -> defaultValue = parsing.expressions().value();
                case "COLLATE" -> type = type.collated(tokens.next());
                case "IDENTITY" -> {
                    identity = true;
                    defaultValue = counter();
                }
                default -> {}
            }
        }
        fields.add(new TableVariable.Field(name, type, nullable, identity, defaultValue));
    }

    private Expression counter() {
        List<Long> steps = tokens.is("(")
                ? tokens.parenthesized(() ->
                        tokens.list(() -> Value.literal(tokens.expect(Token.Kind.NUMBER, "a number"))
                                .whole()))
                : List.of(1L);
        AtomicLong next = new AtomicLong(steps.get(0));
        return scope -> Value.of(next.getAndAdd(steps.size() > 1 ? steps.get(1) : 1));
    }

    private boolean takeKey() {
        boolean key = tokens.takeAny("PRIMARY KEY", "UNIQUE").isPresent();
        if (key) {
            tokens.takeAny("CLUSTERED", "NONCLUSTERED");
        }
        return key;
    }

    private String keyColumn() {
        String name = tokens.name();
        tokens.takeAny("ASC", "DESC");
        return name;
    }
}
