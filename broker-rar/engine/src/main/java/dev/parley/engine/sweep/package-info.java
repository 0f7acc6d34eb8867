/** The background work that follows from stored state: timers, lifetimes, retries and the effects of DDL. */
@NullMarked
package dev.parley.engine.sweep;

import org.jspecify.annotations.NullMarked;
