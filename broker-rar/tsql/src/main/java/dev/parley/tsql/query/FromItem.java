package dev.parley.tsql.query;

import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One table of a FROM clause, and how it joins those before it. */
record FromItem(String alias, SqlQuery query, Join join, Expression on) {

    enum Join {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        CROSS_APPLY,
        OUTER_APPLY;

        boolean isLateral() {
            return this == CROSS_APPLY || this == OUTER_APPLY;
        }
    }

    /** Adds a row of NULLs to the header of the tables before it. */
    Scope header(Scope before) {
        return before.with(Scope.Binding.ofNulls(alias, query.open(before).columns()));
    }

    /** The first table is streamed. A later one is held in memory. */
    Stream<Scope> join(Stream<Scope> left, Scope before, Table.Needs needs) {
        Table table = query.open(before);
        if (before.bindings().isEmpty()) {
            return table.reader().apply(needs).map(row -> before.with(alias, table.columns(), row));
        }
        List<List<Value>> held =
                join.isLateral() ? List.of() : table.reader().apply(needs).toList();
        JoinIndex index = new JoinIndex(new Scope.Binding(alias, table.columns(), List.of()), held, on, before);
        Set<Integer> matched = new HashSet<>();
        Stream<Scope> joined = left.flatMap(row -> {
            List<List<Value>> right =
                    join.isLateral() ? query.open(row).rows(needs.bodies()).toList() : held;
            List<Integer> candidates = index.candidates(row)
                    .orElseGet(() -> IntStream.range(0, right.size()).boxed().toList());
            return pairs(row, table.columns(), right, candidates, matched);
        });
        if (join != Join.RIGHT && join != Join.FULL) {
            return joined;
        }
        List<Scope> found = joined.toList();
        return Stream.concat(
                found.stream(),
                IntStream.range(0, held.size())
                        .filter(place -> !matched.contains(place))
                        .mapToObj(place -> before.with(alias, table.columns(), held.get(place))));
    }

    private Stream<Scope> pairs(
            Scope left, List<String> columns, List<List<Value>> right, List<Integer> candidates, Set<Integer> matched) {
        List<Scope> pairs = new ArrayList<>();
        for (int index : candidates) {
            Scope pair = left.with(alias, columns, right.get(index));
            if (on.in(pair).isTrue()) {
                pairs.add(pair);
                matched.add(index);
            }
        }
        boolean keepsLeft = join == Join.LEFT || join == Join.FULL || join == Join.OUTER_APPLY;
        return pairs.isEmpty() && keepsLeft
                ? Stream.of(left.with(Scope.Binding.ofNulls(alias, columns)))
                : pairs.stream();
    }
}
