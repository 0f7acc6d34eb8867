/** Reads and checks the broker's settings, and other values that users give by name. */
@NullMarked
package dev.parley.runtime.config;

import org.jspecify.annotations.NullMarked;
