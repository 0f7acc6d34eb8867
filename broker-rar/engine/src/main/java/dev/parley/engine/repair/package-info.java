/** An operator's repairs, each in a transaction of its own. */
@NullMarked
package dev.parley.engine.repair;

import org.jspecify.annotations.NullMarked;
