package dev.parley.tsql.query;

import dev.parley.tsql.expression.Aggregate;
import dev.parley.tsql.expression.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The columns and aggregates that the expressions of one query have named so far, as they are parsed. */
record ColumnReferences(List<Column> columns, List<Column> outsideAggregates, List<Aggregate> aggregates) {

    ColumnReferences() {
        this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    Column add(Column column) {
        columns.add(column);
        outsideAggregates.add(column);
        return column;
    }

    Aggregate add(Supplier<Aggregate> parser) {
        int before = outsideAggregates.size();
        Aggregate aggregate = parser.get();
        outsideAggregates.subList(before, outsideAggregates.size()).clear();
        aggregates.add(aggregate);
        return aggregate;
    }
}
