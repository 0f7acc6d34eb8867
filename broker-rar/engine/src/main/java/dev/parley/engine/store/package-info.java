/** Internal. The port that stores implement. A store locks, reads and persists, and knows no dialog rule. */
@NullMarked
package dev.parley.engine.store;

import org.jspecify.annotations.NullMarked;
