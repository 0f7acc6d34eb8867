/** Internal. The embedded store: one SQLite file, one writer that shares its syncs, and locks in memory. */
@NullMarked
package dev.parley.sqlite;

import org.jspecify.annotations.NullMarked;
