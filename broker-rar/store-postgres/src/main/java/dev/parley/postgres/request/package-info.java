/** Hands the engine what the SQL functions have been asked for. */
@NullMarked
package dev.parley.postgres.request;

import org.jspecify.annotations.NullMarked;
