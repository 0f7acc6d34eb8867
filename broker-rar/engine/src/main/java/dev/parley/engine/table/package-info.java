/** What the engine stores beside endpoints and messages: a record type for each table, with a column for each component. */
@NullMarked
package dev.parley.engine.table;

import org.jspecify.annotations.NullMarked;
