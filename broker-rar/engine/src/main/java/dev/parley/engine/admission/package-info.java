/** The checks that a dialog and its messages must pass to enter a service, from this broker or another. */
@NullMarked
package dev.parley.engine.admission;

import org.jspecify.annotations.NullMarked;
