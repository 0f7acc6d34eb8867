/** Internal. What the name of a destination means. */
@NullMarked
package dev.parley.jms.destination;

import org.jspecify.annotations.NullMarked;
