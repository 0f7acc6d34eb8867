/** Internal: the Unix domain socket in the directory of an embedded store. */
@NullMarked
package dev.parley.ops.socket;

import org.jspecify.annotations.NullMarked;
