/** Internal. Moves a broker from one store to another. */
@NullMarked
package dev.parley.ops.backup;

import org.jspecify.annotations.NullMarked;
