/** Internal. The message types, and how they are stored. */
@NullMarked
package dev.parley.jms.message;

import org.jspecify.annotations.NullMarked;
