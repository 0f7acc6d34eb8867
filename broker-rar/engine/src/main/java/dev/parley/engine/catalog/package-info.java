/** Internal. The broker's definitions, as immutable snapshots, and the rules for changing them. */
@NullMarked
package dev.parley.engine.catalog;

import org.jspecify.annotations.NullMarked;
