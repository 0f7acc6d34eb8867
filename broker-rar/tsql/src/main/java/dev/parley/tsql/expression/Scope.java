package dev.parley.tsql.expression;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows that an expression can name: one of each table of its query, and those of the queries around it. Immutable. */
public final class Scope {

    /** One row of a table that goes by this alias. */
    public record Binding(String alias, List<String> columns, List<Value> row) {

        public static Binding ofNulls(String alias, List<String> columns) {
            return new Binding(alias, columns, Collections.nCopies(columns.size(), Value.NULL));
        }

        public boolean answersTo(String qualifier) {
            return qualifier.isEmpty() || qualifier.equalsIgnoreCase(alias);
        }

        public int indexOf(Column column) {
            for (int index = 0; index < columns.size() && answersTo(column.qualifier()); index++) {
                if (columns.get(index).equalsIgnoreCase(column.name())) {
                    return index;
                }
            }
            return -1;
        }
    }

    private final @Nullable SessionEnvironment environment;
    private final @Nullable Scope outer;
    private final List<Binding> bindings;
    private final Map<Aggregate, Value> totals;

    private Scope(
            @Nullable SessionEnvironment environment,
            @Nullable Scope outer,
            List<Binding> bindings,
            Map<Aggregate, Value> totals) {
        this.environment = environment;
        this.outer = outer;
        this.bindings = bindings;
        this.totals = totals;
    }

    /** The outermost scope of a statement. The environment may be null if the expression holds only constants. */
    public static Scope of(@Nullable SessionEnvironment environment) {
        return new Scope(environment, null, List.of(), Map.of());
    }

    /** A scope that also holds a row of one more table. */
    public Scope with(String alias, List<String> columns, List<Value> row) {
        return with(new Binding(alias, columns, row));
    }

    public Scope with(Binding binding) {
        List<Binding> more = new ArrayList<>(bindings);
        more.add(binding);
        return new Scope(environment, outer, more, totals);
    }

    public Scope withTotals(Map<Aggregate, Value> ofGroup) {
        return new Scope(environment, outer, bindings, ofGroup);
    }

    public Scope inner() {
        return new Scope(environment, this, List.of(), Map.of());
    }

    public SessionEnvironment environment() {
        return requireNonNull(environment);
    }

    public List<Binding> bindings() {
        return bindings;
    }

    Value total(Aggregate aggregate) {
        Value total = totals.get(aggregate);
        if (total == null) {
            throw new BrokerException(
                    SqlErrorNumber.MISPLACED_AGGREGATE,
                    "An aggregate belongs in a select list, HAVING or ORDER BY. Use a subquery here.");
        }
        return total;
    }

    /** Whether a table of this query, and not of an outer one, has the column. */
    public boolean has(Column column) {
        return bindings.stream().anyMatch(binding -> binding.indexOf(column) >= 0);
    }

    public Value valueOf(Column column) {
        for (Scope scope = this; scope != null; scope = scope.outer) {
            Value found = null;
            for (Binding binding : scope.bindings) {
                int index = binding.indexOf(column);
                if (index >= 0 && found != null) {
                    throw column.at()
                            .error(
                                    SqlErrorNumber.AMBIGUOUS_COLUMN,
                                    "Several tables have a column '" + column + "'. Put the table's alias before it.");
                }
                found = index >= 0 ? binding.row().get(index) : found;
            }
            if (found != null) {
                return found;
            }
        }
        String known =
                bindings.stream().flatMap(binding -> binding.columns().stream()).collect(Collectors.joining(", "));
        throw column.at()
                .error(
                        SqlErrorNumber.NO_SUCH_COLUMN,
                        "There is no column '" + column + "'." + (known.isEmpty() ? "" : " There are: " + known + "."));
    }
}
