/** Who reads each queue, on this node and on the others, and this node's remote clients. */
@NullMarked
package dev.parley.engine.monitor;

import org.jspecify.annotations.NullMarked;
