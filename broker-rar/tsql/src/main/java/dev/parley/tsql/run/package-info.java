/** Parses a batch into statements, and runs them in a {@link dev.parley.tsql.run.ScriptSession}. */
@NullMarked
package dev.parley.tsql.run;

import org.jspecify.annotations.NullMarked;
