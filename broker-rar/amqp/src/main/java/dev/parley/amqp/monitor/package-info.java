/** Describes the port's connections and consumers for the broker's views and metrics. */
@NullMarked
package dev.parley.amqp.monitor;

import org.jspecify.annotations.NullMarked;
