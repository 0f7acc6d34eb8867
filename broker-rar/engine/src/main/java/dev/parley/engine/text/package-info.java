/** Internal. Turns bytes into text, without guessing their encoding. */
@NullMarked
package dev.parley.engine.text;

import org.jspecify.annotations.NullMarked;
