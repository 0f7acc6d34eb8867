/** The names of defined objects: how they are parsed, compared and limited. */
@NullMarked
package dev.parley.engine.catalog.name;

import org.jspecify.annotations.NullMarked;
