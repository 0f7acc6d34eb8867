/** Keeps private keys and dialog keys encrypted under the master key. */
@NullMarked
package dev.parley.engine.vault;

import org.jspecify.annotations.NullMarked;
