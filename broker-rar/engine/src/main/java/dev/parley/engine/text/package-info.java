/** Reads the text files that users hand in. */
@NullMarked
package dev.parley.engine.text;

import org.jspecify.annotations.NullMarked;
