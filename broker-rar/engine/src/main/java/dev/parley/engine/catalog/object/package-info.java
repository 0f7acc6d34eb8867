/** The objects that DDL defines, as immutable records. */
@NullMarked
package dev.parley.engine.catalog.object;

import org.jspecify.annotations.NullMarked;
