/** Gives Parley the destinations, connection factories and message-driven beans that applications define. */
@NullMarked
package dev.parley.wildfly.extension.definitions;

import org.jspecify.annotations.NullMarked;
