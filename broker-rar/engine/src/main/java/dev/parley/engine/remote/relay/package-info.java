/** Puts segments onto links, and forwards those that are for other brokers. */
@NullMarked
package dev.parley.engine.remote.relay;

import org.jspecify.annotations.NullMarked;
