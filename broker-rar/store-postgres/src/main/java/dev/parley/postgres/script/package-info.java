/** The SQL text of the tables, functions and migrations, for one schema. */
@NullMarked
package dev.parley.postgres.script;

import org.jspecify.annotations.NullMarked;
