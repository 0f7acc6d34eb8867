/** Prepared XA branches: their recovery, and the outcomes that operators force. */
@NullMarked
package dev.parley.engine.xa;

import org.jspecify.annotations.NullMarked;
