/** Applies, in the background, what SQL has asked the broker to send. */
@NullMarked
package dev.parley.engine.intake;

import org.jspecify.annotations.NullMarked;
