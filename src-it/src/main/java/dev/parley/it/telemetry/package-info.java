/** An OTLP collector on loopback, and the subsystems that export to it. */
@NullMarked
package dev.parley.it.telemetry;

import org.jspecify.annotations.NullMarked;
