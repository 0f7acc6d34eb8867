package dev.parley.tsql.query;

import dev.parley.tsql.expression.Column;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.expression.Variable;
import dev.parley.tsql.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The FROM and WHERE clauses of a query.
 *
 * @param named every column that the query names, so that a wrong one is refused even if there are no rows
 * @param readsBodies whether a clause from FROM to HAVING looks at a message body
 */
record From(List<FromItem> sources, Expression where, List<Column> named, boolean readsBodies) {

    Scope header(Scope outer) {
        Scope header = outer.inner();
        for (FromItem source : sources) {
            header = source.header(header);
        }
        named.forEach(header::valueOf);
        return header;
    }

    boolean givesEveryRow() {
        return sources.size() == 1 && where.equals(SelectParser.ALWAYS);
    }

    Stream<Scope> rows(Scope outer, Scope header, boolean withBodies) {
        Table.Bodies bodies = withBodies ? Table.Bodies.ALL : Table.Bodies.FEW;
        Scope before = outer.inner();
        Stream<Scope> rows = Stream.of(before);
        for (FromItem source : sources) {
            rows = source.join(rows, before, new Table.Needs(bodies, column -> required(source, column, header)));
            before = source.header(before);
        }
        return (withBodies ? rows.filter(BodyUse.loader(header)) : rows)
                .filter(row -> where.in(row).isTrue());
    }

    /**
     * The value that WHERE requires of a column, if it is the same for every row: a constant, a variable or an outer
     * column.
     */
    private Optional<Value> required(FromItem source, String name, Scope header) {
        return where.requiredOf(column -> column.name().equalsIgnoreCase(name)
                        && (column.qualifier().isEmpty() || column.qualifier().equalsIgnoreCase(source.alias())))
                .filter(other -> other instanceof Expression.Constant
                        || other instanceof Variable
                        || (other instanceof Column column && !header.has(column)))
                .map(other -> other.in(header))
                .filter(value -> !value.isNull());
    }
}
