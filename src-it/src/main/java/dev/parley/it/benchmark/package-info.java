/** Internal. Measures Parley beside Artemis in one WildFly. {@code docs/performance.md} has the method. */
@NullMarked
package dev.parley.it.benchmark;

import org.jspecify.annotations.NullMarked;
