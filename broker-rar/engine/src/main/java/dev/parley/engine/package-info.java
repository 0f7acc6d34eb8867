/**
 * Puts the engine together. Its rules are in the packages below this one, and their tests are in the same packages of
 * the module {@code engine-tests}.
 */
@NullMarked
package dev.parley.engine;

import org.jspecify.annotations.NullMarked;
