/**
 * The launcher of parley-cli.jar. The commands are in {@code dev.parley.admin.command}, because a running broker
 * executes them too. This module adds only what a server must not get: a main method and a logging backend.
 */
@NullMarked
package dev.parley.cli;

import org.jspecify.annotations.NullMarked;
