/** Internal. A broker's figures and health: typed, as Prometheus text and through JMX. */
@NullMarked
package dev.parley.ops.metrics;

import org.jspecify.annotations.NullMarked;
