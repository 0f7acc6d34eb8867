/** Tracing with the OpenTelemetry API, which is loaded only if tracing is on. */
@NullMarked
package dev.parley.runtime.tracing;

import org.jspecify.annotations.NullMarked;
