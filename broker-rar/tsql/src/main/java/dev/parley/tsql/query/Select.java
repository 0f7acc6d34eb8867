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

    /** Under TOP, a sort keeps this many more rows, to stand in for messages that go before their bodies are read. */
    private static final int SPARE_ROWS = 10_000;

    @Override
    public Table open(Scope outer) {
        Scope header = from.header(outer);
        List<Projection.Output> outputs = projection.outputs(header);
        return new Table(Projection.names(outputs), needs -> rows(outer, header, outputs, needs.bodies()));
    }

    Select orderedBy(Ordering other) {
        return new Select(distinct, top, projection, from, grouping, other);
    }

    /** Bodies are read with their rows if each is needed, and otherwise only for the rows that are returned. */
    private Stream<List<Value>> rows(Scope outer, Scope header, List<Projection.Output> outputs, Table.Bodies wanted) {
        long most = top.in(outer).whole();
        boolean returned = outputs.stream()
                .map(Projection.Output::body)
                .anyMatch(use ->
                        use == BodyUse.READ || (use == BodyUse.PASSED && (distinct || wanted != Table.Bodies.FEW)));
        boolean sortedBy = ordering.readsBodies(outputs);
        boolean examined = from.readsBodies() || sortedBy || (returned && grouping.groups());
        boolean allReturned = from.givesEveryRow() && (distinct || most == Long.MAX_VALUE);
        boolean loadsLast = returned && !grouping.groups();

        Stream<Scope> found = grouping.of(from.rows(outer, header, examined || (returned && allReturned)), header);
        long spare = loadsLast && !sortedBy ? SPARE_ROWS : 0;
        long kept = distinct || most > Integer.MAX_VALUE ? Long.MAX_VALUE : most + spare;
        Stream<Scope> ordered = ordering.of(found, outputs, kept);
        Stream<List<Value>> rows = (loadsLast ? ordered.filter(BodyUse.loader(header)) : ordered)
                .map(row -> Projection.values(outputs, row));
        rows = (distinct ? distinct(rows) : rows).limit(most);
        return wanted == Table.Bodies.KEPT
                ? rows.map(row -> row.stream().map(Value::detached).toList())
                : rows;
    }

    static Stream<List<Value>> distinct(Stream<List<Value>> rows) {
        Set<List<String>> seen = new HashSet<>();
        return rows.filter(row -> seen.add(Operators.key(row)));
    }
}
