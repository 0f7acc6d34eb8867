/** Plans and times the rounds, and turns their rates into figures and a chart. */
@NullMarked
package dev.parley.it.benchmark.rounds;

import org.jspecify.annotations.NullMarked;
