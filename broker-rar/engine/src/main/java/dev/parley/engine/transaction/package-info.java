/** An application's transaction, and the statements that it runs. */
@NullMarked
package dev.parley.engine.transaction;

import org.jspecify.annotations.NullMarked;
