/** Internal. Turns settings into a running broker. */
@NullMarked
package dev.parley.runtime.broker;

import org.jspecify.annotations.NullMarked;
