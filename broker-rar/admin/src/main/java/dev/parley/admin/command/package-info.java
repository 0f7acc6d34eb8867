/**
 * The commands of parley-cli. They are in this module, and not in cli, because they run in two places: in the command
 * line's own process, and inside a running broker, which alone can open its embedded store and so executes them for
 * clients of its socket.
 */
@NullMarked
package dev.parley.admin.command;

import org.jspecify.annotations.NullMarked;
