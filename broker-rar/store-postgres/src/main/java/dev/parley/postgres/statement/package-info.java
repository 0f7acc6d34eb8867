/** Calls the functions that write a commit, and reads the rows that come back. */
@NullMarked
package dev.parley.postgres.statement;

import org.jspecify.annotations.NullMarked;
