package dev.parley.tsql.query;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Column;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.Operators;
import dev.parley.tsql.value.Value;
import java.util.List;
import java.util.stream.Stream;

/** An ORDER BY clause, which may be empty. */
record Ordering(List<Key> keys) {

    static final Ordering NONE = new Ordering(List.of());

    record Key(Expression value, boolean descending) {}

    private record Ranked(List<Value> keys, Scope row) {}

    Stream<Scope> of(Stream<Scope> rows, List<Projection.Output> outputs) {
        if (keys.isEmpty()) {
            return rows;
        }
        List<Expression> values =
                keys.stream().map(key -> resolved(key.value(), outputs)).toList();
        return rows.map(row ->
                        new Ranked(values.stream().map(value -> value.in(row)).toList(), row))
                .sorted(this::compare)
                .map(Ranked::row);
    }

    private int compare(Ranked left, Ranked right) {
        for (int key = 0; key < keys.size(); key++) {
            int order =
                    Operators.ORDER.compare(left.keys().get(key), right.keys().get(key));
            if (order != 0) {
                return keys.get(key).descending() ? -order : order;
            }
        }
        return 0;
    }

    /** A number or a bare name stands for a column of the result. */
    private static Expression resolved(Expression key, List<Projection.Output> outputs) {
        if (key instanceof Expression.Constant constant
                && constant.value().kind().isWhole()) {
            int position = constant.value().integer();
            if (position < 1 || position > outputs.size()) {
                throw new BrokerException(
                        SqlErrorNumber.BAD_ORDER_BY_POSITION,
                        "ORDER BY " + position + " names no column of the select list.");
            }
            return outputs.get(position - 1).value();
        }
        return outputs.stream()
                .filter(output -> key instanceof Column column
                        && column.qualifier().isEmpty()
                        && column.name().equalsIgnoreCase(output.name()))
                .map(Projection.Output::value)
                .findFirst()
                .orElse(key);
    }
}
