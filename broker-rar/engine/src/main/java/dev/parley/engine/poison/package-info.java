/** What follows a rollback: delivery counts, retry pauses, and the poison action. */
@NullMarked
package dev.parley.engine.poison;

import org.jspecify.annotations.NullMarked;
