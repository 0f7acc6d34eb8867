/** Internal. The part of the benchmark that runs inside WildFly. Each contender is deployed with its own copy. */
@NullMarked
package dev.parley.it.benchmark.app;

import org.jspecify.annotations.NullMarked;
