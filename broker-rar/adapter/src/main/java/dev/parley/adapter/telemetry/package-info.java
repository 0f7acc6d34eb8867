/** Shows Parley's spans, health and meters through the server's own subsystems, where it has them. */
@NullMarked
package dev.parley.adapter.telemetry;

import org.jspecify.annotations.NullMarked;
