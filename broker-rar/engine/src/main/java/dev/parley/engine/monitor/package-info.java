/** Who reads each queue, on this node and on the others. */
@NullMarked
package dev.parley.engine.monitor;

import org.jspecify.annotations.NullMarked;
