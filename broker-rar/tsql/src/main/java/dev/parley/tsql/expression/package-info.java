/** Evaluates expressions: columns, variables, comparisons, aggregates and the built-in functions. */
@NullMarked
package dev.parley.tsql.expression;

import org.jspecify.annotations.NullMarked;
