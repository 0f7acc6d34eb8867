/** Internal. Ties the engine's transactions to a transaction manager's, or to local ones. */
@NullMarked
package dev.parley.runtime.xa;

import org.jspecify.annotations.NullMarked;
