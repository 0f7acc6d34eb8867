/** Internal. Measures Parley beside Artemis in one WildFly. {@code docs/internals/benchmark.md} has the method. */
@NullMarked
package dev.parley.it.benchmark;

import org.jspecify.annotations.NullMarked;
