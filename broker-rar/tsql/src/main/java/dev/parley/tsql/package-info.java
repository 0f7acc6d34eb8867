/** Internal. Reads T-SQL scripts, and works out what they make of a catalog. */
@NullMarked
package dev.parley.tsql;

import org.jspecify.annotations.NullMarked;
