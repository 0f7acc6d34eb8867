/** Internal: the entry point of the command line. */
@NullMarked
package dev.parley.cli;

import org.jspecify.annotations.NullMarked;
