package dev.parley.tsql.query;

import dev.parley.tsql.expression.Aggregate;
import dev.parley.tsql.expression.Column;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.Operators;
import dev.parley.tsql.value.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * GROUP BY, HAVING and the aggregates of a query. It holds one row and the totals of each group.
 *
 * @param ungrouped the columns that are selected outside an aggregate, and that GROUP BY does not name
 */
record Grouping(List<Expression> keys, Expression having, List<Aggregate> aggregates, List<Column> ungrouped) {

    private record Group(Scope first, Map<Aggregate, Aggregate.RunningTotal> running) {

        Scope totalled() {
            Map<Aggregate, Value> totals = new HashMap<>();
            running.forEach((aggregate, total) -> totals.put(aggregate, total.result()));
            return first.withTotals(totals);
        }
    }

    Stream<Scope> of(Stream<Scope> rows, Scope header) {
        if (!groups()) {
            return rows.filter(row -> having.in(row).isTrue());
        }
        ungrouped.stream().filter(header::has).findFirst().ifPresent(column -> {
            throw column.at()
                    .error(
                            SqlErrorNumber.COLUMN_NOT_GROUPED,
                            "Column '" + column + "' must be in an aggregate or in GROUP BY.");
        });
        Map<List<String>, Group> groups = new LinkedHashMap<>();
        if (keys.isEmpty()) {
            groups.put(List.of(), start(header));
        }
        rows.forEachOrdered(row -> groups.computeIfAbsent(
                        Operators.key(keys.stream().map(key -> key.in(row)).toList()), key -> start(row))
                .running()
                .values()
                .forEach(total -> total.add(row)));
        return groups.values().stream()
                .map(Group::totalled)
                .filter(group -> having.in(group).isTrue());
    }

    boolean groups() {
        return !keys.isEmpty() || !aggregates.isEmpty();
    }

    private Group start(Scope first) {
        return new Group(
                first, aggregates.stream().collect(Collectors.toMap(Function.identity(), Aggregate::newTotal)));
    }
}
