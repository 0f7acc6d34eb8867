/** Finds an application's T-SQL scripts and runs them on the broker. */
@NullMarked
package dev.parley.runtime.script;

import org.jspecify.annotations.NullMarked;
