/** Internal. The master key and the private keys, which are stored only encrypted. */
@NullMarked
package dev.parley.engine.vault;

import org.jspecify.annotations.NullMarked;
