package dev.parley.tsql.query;

import dev.parley.BrokerException;
import dev.parley.tsql.expression.Expression;
import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.expression.Variable;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A select list, of SELECT or RECEIVE. */
public record Projection(List<Item> items) {

    /** One entry as written. */
    public sealed interface Item {}

    /** Every column of the table with this alias, or of all tables if the qualifier is empty. */
    record Star(String qualifier) implements Item {}

    /** A column of the result. Its name may be empty. */
    record Output(String name, Expression value, BodyUse body) implements Item {}

    record Assignment(Variable variable, Expression value, BodyUse body) implements Item {}

    public boolean assigns() {
        return items.stream().anyMatch(Assignment.class::isInstance);
    }

    /**
     * The list, applied to rows.
     *
     * @param header holds a row of NULLs for each table, which gives the column names
     */
    public Table of(Scope header, Supplier<Stream<Scope>> rows) {
        List<Output> outputs = outputs(header);
        return new Table(names(outputs), needs -> rows.get().map(row -> values(outputs, row)));
    }

    static List<String> names(List<Output> outputs) {
        return outputs.stream().map(Output::name).toList();
    }

    static List<Value> values(List<Output> outputs, Scope row) {
        return outputs.stream().map(output -> output.value().in(row)).toList();
    }

    List<Output> outputs(Scope header) {
        List<Output> outputs = new ArrayList<>();
        for (Item item : items) {
            if (item instanceof Output output) {
                outputs.add(output);
            } else if (item instanceof Assignment assignment) {
                outputs.add(new Output(
                        "",
                        row -> assignment
                                .variable()
                                .set(assignment.value().in(row).detached()),
                        assignment.body()));
            } else {
                outputs.addAll(expanded((Star) item, header.bindings()));
            }
        }
        return outputs;
    }

    private static List<Output> expanded(Star star, List<Scope.Binding> tables) {
        List<Output> outputs = new ArrayList<>();
        for (int table = 0; table < tables.size(); table++) {
            List<String> columns = tables.get(table).columns();
            for (int column = 0; column < columns.size() && tables.get(table).answersTo(star.qualifier()); column++) {
                outputs.add(new Output(
                        columns.get(column),
                        cell(table, column),
                        Table.isBody(columns.get(column)) ? BodyUse.PASSED : BodyUse.NONE));
            }
        }
        if (outputs.isEmpty()) {
            throw new BrokerException(
                    SqlErrorNumber.STAR_WITHOUT_TABLE, "The * stands for no table. Check the FROM clause.");
        }
        return outputs;
    }

    static Expression cell(int table, int column) {
        return row -> row.bindings().get(table).row().get(column);
    }
}
