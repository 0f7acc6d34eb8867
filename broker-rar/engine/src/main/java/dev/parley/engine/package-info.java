/** Puts the engine together. Its rules are in the packages below this one. */
@NullMarked
package dev.parley.engine;

import org.jspecify.annotations.NullMarked;
