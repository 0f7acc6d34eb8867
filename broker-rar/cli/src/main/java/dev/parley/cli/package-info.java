/** Internal: the command line, one class to a command. */
@NullMarked
package dev.parley.cli;

import org.jspecify.annotations.NullMarked;
