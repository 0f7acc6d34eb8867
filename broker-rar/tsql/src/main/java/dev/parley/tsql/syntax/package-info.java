/** Internal: from a file's bytes to batches and tokens. */
@NullMarked
package dev.parley.tsql.syntax;

import org.jspecify.annotations.NullMarked;
