/** Internal: the statements that change the catalog, and their idempotent load. */
@NullMarked
package dev.parley.tsql.definition;

import org.jspecify.annotations.NullMarked;
