/** Implements the dialog API on the engine. Waiting for messages happens here, since the engine never waits. */
@NullMarked
package dev.parley.runtime.session;

import org.jspecify.annotations.NullMarked;
