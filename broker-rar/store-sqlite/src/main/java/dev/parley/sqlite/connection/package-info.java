/** SQLite's driver and connections: one writer that shares a sync among commits, and the readers. */
@NullMarked
package dev.parley.sqlite.connection;

import org.jspecify.annotations.NullMarked;
