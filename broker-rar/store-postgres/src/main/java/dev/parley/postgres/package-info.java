/** The store that several nodes can share. Its rules of locking are in the SQL files of the package {@code script}. */
@NullMarked
package dev.parley.postgres;

import org.jspecify.annotations.NullMarked;
