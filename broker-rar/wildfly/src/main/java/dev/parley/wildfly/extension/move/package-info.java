/** Moves the messages that wait in Artemis's journal into Parley, before any application starts. */
@NullMarked
package dev.parley.wildfly.extension.move;

import org.jspecify.annotations.NullMarked;
