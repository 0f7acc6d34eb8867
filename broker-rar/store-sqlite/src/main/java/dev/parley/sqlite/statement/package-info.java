/** The SQL that reads the store and writes a commit. */
@NullMarked
package dev.parley.sqlite.statement;

import org.jspecify.annotations.NullMarked;
