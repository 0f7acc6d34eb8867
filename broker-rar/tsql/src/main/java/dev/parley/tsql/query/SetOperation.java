package dev.parley.tsql.query;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.Operators;
import dev.parley.tsql.value.Value;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** UNION, UNION ALL, EXCEPT or INTERSECT. */
record SetOperation(String operator, SqlQuery left, SqlQuery right) implements SqlQuery {

    /** Combines queries as a balanced tree, so that thousands of them need no deep stack. */
    static SqlQuery of(String operator, SqlQuery first, List<SqlQuery> rest) {
        if (rest.isEmpty()) {
            return first;
        }
        if (operator.equals("EXCEPT")) {
            return new SetOperation(operator, first, of("UNION ALL", rest.get(0), rest.subList(1, rest.size())));
        }
        int half = rest.size() / 2;
        return new SetOperation(
                operator,
                of(operator, first, rest.subList(0, half)),
                of(operator, rest.get(half), rest.subList(half + 1, rest.size())));
    }

    @Override
    public Table open(Scope outer) {
        Table first = left.open(outer);
        Table second = right.open(outer);
        if (first.columns().size() != second.columns().size()) {
            throw new BrokerException(
                    SqlErrorNumber.SET_OPERATION_COLUMN_COUNT,
                    "The queries of a " + operator + " must have the same number of columns.");
        }
        return new Table(first.columns(), needs -> rows(first, second.renamed(first.columns()), needs.bodies()));
    }

    private Stream<List<Value>> rows(Table first, Table second, Table.Bodies wanted) {
        // All but UNION ALL compare whole rows.
        Table.Bodies bodies = wanted == Table.Bodies.FEW && !operator.equals("UNION ALL") ? Table.Bodies.ALL : wanted;
        if (operator.startsWith("UNION")) {
            Stream<List<Value>> both = Stream.concat(first.rows(bodies), second.rows(bodies));
            return operator.equals("UNION") ? Select.distinct(both) : both;
        }
        Set<List<String>> others = second.rows(bodies).map(Operators::key).collect(Collectors.toSet());
        return Select.distinct(first.rows(bodies))
                .filter(row -> others.contains(Operators.key(row)) == operator.equals("INTERSECT"));
    }
}
