/** Makes the facts of a catalog that a database's own functions and views need. */
@NullMarked
package dev.parley.engine.projection;

import org.jspecify.annotations.NullMarked;
