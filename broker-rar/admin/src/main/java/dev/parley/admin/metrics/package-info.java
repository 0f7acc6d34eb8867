/** A broker's figures and health, as Java values, as Prometheus text and through JMX. */
@NullMarked
package dev.parley.admin.metrics;

import org.jspecify.annotations.NullMarked;
