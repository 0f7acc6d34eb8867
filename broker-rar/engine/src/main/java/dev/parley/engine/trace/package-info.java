/** The port to a tracing system, and the trace context that travels in the headers of a message. */
@NullMarked
package dev.parley.engine.trace;

import org.jspecify.annotations.NullMarked;
