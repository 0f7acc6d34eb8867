package dev.parley.tsql.run;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.expression.Variable;
import dev.parley.tsql.query.SqlQuery;
import dev.parley.tsql.session.Cursor;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the statements on cursors, with which scripts end dialogs in bulk. */
final class CursorParser {

    private final ParsingState parsing;
    private final Tokens tokens;

    CursorParser(ParsingState parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
    }

    ActionStatement.@Nullable Effect statement() {
        String verb = tokens.takeAny("DECLARE", "OPEN", "FETCH", "CLOSE", "DEALLOCATE")
                .orElse("");
        if (verb.isEmpty()) {
            return null;
        }
        if (verb.equals("FETCH")) {
            tokens.takeAny("NEXT FROM", "FROM");
        }
        String name = tokens.name();
        return switch (verb) {
            case "DECLARE" -> declare(name);
            case "OPEN" -> session -> find(session, name).open(session.scope());
            case "FETCH" -> fetch(name);
            case "CLOSE" -> session -> find(session, name).close();
            default -> session -> session.cursors().remove(name, find(session, name));
        };
    }

    private ActionStatement.Effect declare(String name) {
        tokens.take("INSENSITIVE");
        tokens.expect("CURSOR");
        while (tokens.peek().isAny("LOCAL", "GLOBAL", "FORWARD_ONLY", "STATIC", "FAST_FORWARD", "READ_ONLY")) {
            tokens.next();
        }
        tokens.expect("FOR");
        SqlQuery query = parsing.expressions().select().query();
        tokens.take("FOR READ ONLY");
        return session -> session.cursors().put(name, new Cursor(name, query));
    }

    private ActionStatement.Effect fetch(String name) {
        List<Variable> into = tokens.take("INTO") ? tokens.list(() -> parsing.variables.scalar(tokens)) : List.of();
        return session -> {
            Table next = find(session, name).fetch();
            Optional<List<Value>> row = next.rows().findFirst();
            if (into.isEmpty()) {
                session.output().result(next);
            } else if (into.size() != next.columns().size()) {
                throw new BrokerException(
                        SqlErrorNumber.FETCH_COLUMN_COUNT,
                        "Cursor " + name + " has " + next.columns().size() + " columns, and INTO has " + into.size()
                                + " variables.");
            }
            row.ifPresent(values -> IntStream.range(0, into.size())
                    .forEach(column -> into.get(column).set(values.get(column))));
            session.runner().fetched(row.isPresent());
        };
    }

    private static Cursor find(ScriptSession session, String name) {
        Cursor cursor = session.cursors().get(name);
        if (cursor == null) {
            throw new BrokerException(SqlErrorNumber.NO_SUCH_CURSOR, "There is no cursor " + name + ".");
        }
        return cursor;
    }
}
