package dev.parley.tsql.expression;

import dev.parley.tsql.syntax.Keywords;
import dev.parley.tsql.value.Operators;
import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** COUNT, SUM and the like, over the rows of one group. */
public final class Aggregate implements Expression {

    public static final Set<String> NAMES = Keywords.of("COUNT COUNT_BIG SUM AVG MIN MAX STRING_AGG");

    private final String name;
    private final boolean distinct;
    private final List<Expression> arguments;

    public Aggregate(String name, boolean distinct, List<Expression> arguments) {
        this.name = name;
        this.distinct = distinct;
        this.arguments = arguments;
    }

    @Override
    public Value in(Scope scope) {
        return scope.total(this);
    }

    public RunningTotal newTotal() {
        return new RunningTotal();
    }

    /** The running total of one group. */
    public final class RunningTotal {

        private final Set<List<String>> seen = new HashSet<>();
        private Value total = Value.NULL;
        private long count;

        public void add(Scope row) {
            Value value = arguments.get(0).in(row);
            if (value.isNull() || (distinct && !seen.add(Operators.key(List.of(value))))) {
                return;
            }
            boolean first = count++ == 0;
            total = switch (name) {
                case "SUM", "AVG" -> Operators.apply("+", first ? Value.of(0) : total, value);
                case "MIN" -> first || Operators.compare(value, total) < 0 ? value : total;
                case "MAX" -> first || Operators.compare(value, total) > 0 ? value : total;
                case "STRING_AGG" ->
                    first
                            ? Value.of(value.text()).madeFrom(List.of(value))
                            : joined(arguments.get(1).in(row), value);
                default -> total;
            };
        }

        public Value result() {
            return switch (name) {
                case "COUNT" -> Value.of(count).as(SqlType.Kind.INT);
                case "COUNT_BIG" -> Value.of(count);
                case "AVG" -> Operators.apply("/", total, Value.of(Math.toIntExact(count)));
                default -> total;
            };
        }

        private Value joined(Value separator, Value next) {
            Value more = Value.of(TextFunctions.orEmpty(separator) + next.text());
            return Operators.apply("+", total, more.madeFrom(List.of(separator, next)));
        }
    }
}
