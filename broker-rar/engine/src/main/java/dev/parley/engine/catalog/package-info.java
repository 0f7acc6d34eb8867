/** One immutable version of the definitions, and the questions that it answers. */
@NullMarked
package dev.parley.engine.catalog;

import org.jspecify.annotations.NullMarked;
