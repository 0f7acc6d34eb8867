/** The port to a store, which locks, reads and persists. The SQLite and PostgreSQL modules implement it. */
@NullMarked
package dev.parley.engine.store;

import org.jspecify.annotations.NullMarked;
