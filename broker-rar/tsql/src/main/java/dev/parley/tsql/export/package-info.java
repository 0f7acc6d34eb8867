/** Writes a catalog as the T-SQL that would create it. */
@NullMarked
package dev.parley.tsql.export;

import org.jspecify.annotations.NullMarked;
