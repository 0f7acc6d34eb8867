/** Internal. The store that several nodes can share. Its rules of locking are in the SQL files beside these classes. */
@NullMarked
package dev.parley.postgres;

import org.jspecify.annotations.NullMarked;
