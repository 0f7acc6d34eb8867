/** Finds a transaction's next message behind many that it cannot or will not take, without reading those again. */
@NullMarked
package dev.parley.engine.search;

import org.jspecify.annotations.NullMarked;
