/** One immutable version of the definitions, with look-ups, permission checks and routing. */
@NullMarked
package dev.parley.engine.catalog;

import org.jspecify.annotations.NullMarked;
