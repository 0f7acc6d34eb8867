/** Parses expressions and SELECT, and evaluates a query's clauses. */
@NullMarked
package dev.parley.tsql.query;

import org.jspecify.annotations.NullMarked;
