/** The measurements that are not rows of the comparison's table, such as latency and the cost of a backlog. */
@NullMarked
package dev.parley.it.benchmark.measurement;

import org.jspecify.annotations.NullMarked;
