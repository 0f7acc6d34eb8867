/** Runs a job at two sizes, and measures what it costs. */
@NullMarked
package dev.parley.it.benchmark.growth;

import org.jspecify.annotations.NullMarked;
