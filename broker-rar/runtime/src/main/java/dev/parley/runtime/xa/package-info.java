/** Ties the engine's transactions to a transaction manager's XA branches, or to a session's local transactions. */
@NullMarked
package dev.parley.runtime.xa;

import org.jspecify.annotations.NullMarked;
