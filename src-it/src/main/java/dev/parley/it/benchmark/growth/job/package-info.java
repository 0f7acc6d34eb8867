/** The jobs of the scenario {@code growth}, and the JVM that runs them. */
@NullMarked
package dev.parley.it.benchmark.growth.job;

import org.jspecify.annotations.NullMarked;
