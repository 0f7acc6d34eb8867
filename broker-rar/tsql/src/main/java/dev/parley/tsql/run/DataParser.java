package dev.parley.tsql.run;

import dev.parley.tsql.expression.Column;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.expression.TableVariable;
import dev.parley.tsql.expression.Variable;
import dev.parley.tsql.query.SelectParser;
import dev.parley.tsql.query.SqlQuery;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Reads the statements on variables and table variables, and SELECT. */
final class DataParser {

    private final ParsingState parsing;
    private final Tokens tokens;

    DataParser(ParsingState parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
    }

    ActionStatement.@Nullable Effect statement() {
        boolean cursor = tokens.peek(1).kind() != Token.Kind.VARIABLE;
        return switch (tokens.peek().key()) {
            case "DECLARE" -> cursor ? null : declare();
            case "SET" -> set();
            case "SELECT", "WITH" -> select();
            case "INSERT" -> insert();
            case "UPDATE" -> update();
            case "DELETE" -> delete();
            default -> null;
        };
    }

    private ActionStatement.Effect declare() {
        tokens.next();
        List<ActionStatement.Effect> initializers = tokens.list(this::declaration);
        return session -> {
            session.runner().count(session.status().rowCount());
            initializers.forEach(initializer -> initializer.on(session));
        };
    }

    private ActionStatement.Effect declaration() {
        Token name = tokens.expect(Token.Kind.VARIABLE, "a @variable");
        tokens.take("AS");
        if (tokens.take("TABLE")) {
            parsing.variables.declare(name, new TableParser(parsing).table());
            return session -> {};
        }
        Variable variable = new Variable(SqlType.parse(tokens, 1));
        parsing.variables.declare(name, variable);
        return tokens.is("=") ? assignment(variable) : session -> {};
    }

    private ActionStatement.Effect set() {
        tokens.next();
        return assignment(parsing.variables.scalar(tokens));
    }

    private ActionStatement.Effect assignment(Variable variable) {
        Expression value = parsing.expressions().assignedTo(variable);
        return session -> {
            variable.set(value.in(session.scope()));
            session.runner().count(1);
        };
    }

    private ActionStatement.Effect select() {
        SelectParser parser = parsing.expressions().select();
        SqlQuery query = parser.query();
        boolean assigns = parser.assigns();
        return session -> {
            Table table = query.open(session.scope());
            long[] count = {0};
            if (assigns) {
                table.rows().forEachOrdered(row -> count[0]++);
            } else {
                session.output()
                        .result(new Table(table.columns(), needs -> table.rows().peek(row -> count[0]++)));
            }
            session.runner().count(count[0]);
        };
    }

    private ActionStatement.Effect insert() {
        TableVariable table = target();
        List<String> columns = tokens.is("(") && !tokens.is("( SELECT")
                ? tokens.parenthesized(() -> tokens.list(tokens::name))
                : List.of();
        if (tokens.peek().isAny("EXEC", "EXECUTE", "OUTPUT", "DEFAULT")) {
            throw tokens.at()
                    .error(
                            SqlErrorNumber.NOT_SUPPORTED,
                            "INSERT with " + tokens.peek().key() + " is not supported. Use VALUES or SELECT.");
        }
        SelectParser parser = parsing.expressions().select();
        SqlQuery rows = tokens.take("VALUES") ? parser.values() : parser.query();
        return session -> session.runner().count(table.insert(columns, rows.open(session.scope()), session.scope()));
    }

    private ActionStatement.Effect update() {
        TableVariable table = target();
        tokens.expect("SET");
        List<Map.Entry<Integer, Expression>> changes = tokens.list(() -> {
            Column column = new Column(tokens.at(), "", tokens.name());
            return Map.entry(table.indexOf(column.name()), parsing.expressions().assignedTo(column));
        });
        return rewrite(table, (row, scope) -> {
            List<Value> changed = new ArrayList<>(row);
            changes.forEach(
                    change -> changed.set(change.getKey(), change.getValue().in(scope)));
            return List.of(changed);
        });
    }

    private ActionStatement.Effect delete() {
        return rewrite(target(), (row, scope) -> List.of());
    }

    /** Reads a WHERE clause, and replaces each row that meets it. */
    private ActionStatement.Effect rewrite(
            TableVariable table, BiFunction<List<Value>, Scope, List<List<Value>>> replacement) {
        Expression where =
                tokens.take("WHERE") ? parsing.expressions().condition() : new Expression.Constant(Value.of(true));
        return session -> {
            Table before = table.table();
            List<List<Value>> after = new ArrayList<>();
            int count = 0;
            for (List<Value> row : before.rows().toList()) {
                Scope scope = session.scope().with("", before.columns(), row);
                boolean meets = where.in(scope).isTrue();
                after.addAll(meets ? replacement.apply(row, scope) : List.of(row));
                count += meets ? 1 : 0;
            }
            table.replace(after);
            session.runner().count(count);
        };
    }

    private TableVariable target() {
        tokens.next();
        tokens.takeAny("INTO", "FROM");
        return parsing.variables.table(tokens);
    }
}
