/** How the engine asks a store for the waiting messages of a queue, in order of rank. */
@NullMarked
package dev.parley.engine.listing;

import org.jspecify.annotations.NullMarked;
