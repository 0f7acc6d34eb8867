/** The text in which a store keeps the definitions. */
@NullMarked
package dev.parley.engine.catalog.format;

import org.jspecify.annotations.NullMarked;
