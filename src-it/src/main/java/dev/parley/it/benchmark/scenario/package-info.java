/** The kinds of work in which Parley is compared with Artemis. */
@NullMarked
package dev.parley.it.benchmark.scenario;

import org.jspecify.annotations.NullMarked;
