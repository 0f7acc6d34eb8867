/** Implements the engine's provider interface, over the store's own connections or the application's datasource. */
@NullMarked
package dev.parley.postgres.provider;

import org.jspecify.annotations.NullMarked;
