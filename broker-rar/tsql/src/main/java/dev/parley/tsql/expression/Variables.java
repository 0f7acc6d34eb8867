package dev.parley.tsql.expression;

import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.Map;
import java.util.TreeMap;

/** The variables of a batch. As in SQL Server, one exists from where it is declared, whether or not that line runs. */
public final class Variables {

    private final Map<String, Object> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Object> inherited = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Variables for a later batch of the shell, which sees these and may also declare them again. */
    public Variables carriedOver() {
        Variables next = new Variables();
        next.inherited.putAll(inherited);
        next.inherited.putAll(declared);
        return next;
    }

    public void declare(Token name, Object variable) {
        if (declared.putIfAbsent(name.text(), variable) != null) {
            throw name.at()
                    .error(
                            SqlErrorNumber.VARIABLE_DECLARED_TWICE,
                            "The variable " + name.text() + " is declared twice in this batch.");
        }
    }

    public Variable scalar(Tokens tokens) {
        return find(tokens, Variable.class, SqlErrorNumber.NO_SUCH_VARIABLE, "variable");
    }

    public TableVariable table(Tokens tokens) {
        return find(tokens, TableVariable.class, SqlErrorNumber.NO_SUCH_TABLE_VARIABLE, "table variable");
    }

    private <T> T find(Tokens tokens, Class<T> kind, int errorNumber, String noun) {
        Token name = tokens.expect(Token.Kind.VARIABLE, "a @variable");
        Object found = declared.getOrDefault(name.text(), inherited.get(name.text()));
        if (!kind.isInstance(found)) {
            throw name.at()
                    .error(
                            errorNumber,
                            "The " + noun + " " + name.text()
                                    + " must be declared. A variable lasts until the next GO.");
        }
        return kind.cast(found);
    }
}
