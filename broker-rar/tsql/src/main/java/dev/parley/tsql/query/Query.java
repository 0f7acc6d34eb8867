package dev.parley.tsql.query;

/** Something that gives a table. */
public interface Query {

    /**
     * Gives the columns at once, and the rows when they are read.
     *
     * @param outer holds the rows of the queries around this one
     */
    Table open(Scope outer);
}
