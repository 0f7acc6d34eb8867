/** Internal: statements, and the session that runs them. */
@NullMarked
package dev.parley.tsql.run;

import org.jspecify.annotations.NullMarked;
