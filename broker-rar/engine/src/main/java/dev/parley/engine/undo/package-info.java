/** How a transaction takes back its changes in memory, when it rolls back to a savepoint. */
@NullMarked
package dev.parley.engine.undo;

import org.jspecify.annotations.NullMarked;
