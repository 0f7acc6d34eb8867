/** Internal: the commands of parley-cli, which run in its own process or in the one that has the store open. */
@NullMarked
package dev.parley.ops.cli;

import org.jspecify.annotations.NullMarked;
