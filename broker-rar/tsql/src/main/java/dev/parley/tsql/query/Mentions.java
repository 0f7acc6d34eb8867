package dev.parley.tsql.query;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What the expressions of one query have named so far, as they are parsed. */
record Mentions(List<Column> columns, List<Column> outsideAggregates, List<Aggregate> aggregates) {

    Mentions() {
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
