package dev.parley.tsql.query;

import dev.parley.tsql.expression.Scope;
import dev.parley.tsql.expression.Table;

/** Something that gives a table. */
public interface SqlQuery {

    /**
     * Gives the columns at once, and the rows when they are read.
     *
     * @param outer holds the rows of the queries around this one
     */
    Table open(Scope outer);
}
