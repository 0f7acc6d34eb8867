package dev.parley.tsql.query;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Column;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.Operators;
import dev.parley.tsql.value.StoredBodies;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** An ORDER BY clause, which may be empty. */
record Ordering(List<Key> keys) {

    static final Ordering NONE = new Ordering(List.of());

    record Key(Expression value, boolean descending, BodyUse body) {}

    private record Ranked(List<Value> keys, Scope row) {}

    boolean readsBodies(List<Projection.Output> outputs) {
        return keys.stream().anyMatch(key -> resolved(key, outputs).body() != BodyUse.NONE);
    }

    /** Sorts the rows, and holds little more than the first {@code kept}. Reading past those is an error. */
    Stream<Scope> of(Stream<Scope> rows, List<Projection.Output> outputs, long kept) {
        if (keys.isEmpty()) {
            return rows;
        }
        List<Projection.Output> values =
                keys.stream().map(key -> resolved(key, outputs)).toList();
        List<Ranked> first = new ArrayList<>();
        AtomicBoolean hasMore = new AtomicBoolean();
        rows.forEachOrdered(row -> {
            first.add(new Ranked(Projection.values(values, row), row));
            if (first.size() / 2 > kept) {
                first.sort(this::compare);
                first.subList((int) kept, first.size()).clear();
                hasMore.set(true);
            }
        });
        first.sort(this::compare);
        if (!hasMore.get()) {
            return first.stream().map(Ranked::row);
        }
        return LongStream.rangeClosed(0, kept).mapToObj(place -> {
            if (place == kept) {
                throw StoredBodies.gone();
            }
            return first.get((int) place).row();
        });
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
    private static Projection.Output resolved(Key written, List<Projection.Output> outputs) {
        Expression key = written.value();
        if (key instanceof Expression.Constant constant
                && constant.value().kind().isWhole()) {
            int position = constant.value().integer();
            if (position < 1 || position > outputs.size()) {
                throw new BrokerException(
                        SqlErrorNumber.BAD_ORDER_BY_POSITION,
                        "ORDER BY " + position + " names no column of the select list.");
            }
            return outputs.get(position - 1);
        }
        return outputs.stream()
                .filter(output -> key instanceof Column column
                        && column.qualifier().isEmpty()
                        && column.name().equalsIgnoreCase(output.name()))
                .findFirst()
                .orElseGet(() -> new Projection.Output("", key, written.body()));
    }
}
