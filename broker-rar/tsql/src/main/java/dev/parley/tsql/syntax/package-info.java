/** Turns a script's bytes into batches and tokens, and gives errors their position. */
@NullMarked
package dev.parley.tsql.syntax;

import org.jspecify.annotations.NullMarked;
