/** The embedded store, for one process. It locks groups in memory, and keeps all else in one SQLite file. */
@NullMarked
package dev.parley.sqlite;

import org.jspecify.annotations.NullMarked;
