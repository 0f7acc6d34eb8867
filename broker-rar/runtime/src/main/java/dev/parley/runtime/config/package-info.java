/** Internal. Reads values that users give by name. */
@NullMarked
package dev.parley.runtime.config;

import org.jspecify.annotations.NullMarked;
