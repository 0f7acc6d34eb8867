package dev.parley.tsql.query;

import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.value.Operators;
import dev.parley.tsql.value.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One SELECT, clause by clause. */
record Select(boolean distinct, Expression top, Projection projection, From from, Grouping grouping, Ordering ordering)
        implements SqlQuery {

    @Override
    public Table open(Scope outer) {
        Scope header = from.header(outer);
        Table all = projection.of(
                header, () -> ordering.of(grouping.of(from.rows(outer, header), header), projection.outputs(header)));
        return new Table(
                all.columns(),
                needs -> (distinct ? distinct(all.rows()) : all.rows())
                        .limit(top.in(outer).whole()));
    }

    Select orderedBy(Ordering other, boolean byBody) {
        From read = new From(from.sources(), from.where(), from.named(), from.bodies() || byBody);
        return new Select(distinct, top, projection, read, grouping, other);
    }

    static Stream<List<Value>> distinct(Stream<List<Value>> rows) {
        Set<List<String>> seen = new HashSet<>();
        return rows.filter(row -> seen.add(Operators.key(row)));
    }
}
