package dev.parley.tsql.query;

import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;

/** A SELECT, a set operation, a VALUES list or a table's name: anything that can be opened as a table. */
public interface SqlQuery {

    /**
     * Gives the columns at once, and the rows when they are read.
     *
     * @param outer holds the rows of the queries around this one
     */
    Table open(Scope outer);
}
