/** Internal: expressions, functions and SELECT. */
@NullMarked
package dev.parley.tsql.query;

import org.jspecify.annotations.NullMarked;
