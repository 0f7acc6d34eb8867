/** What the name of a queue or topic means, and how destinations are stored in headers and in JNDI. */
@NullMarked
package dev.parley.jms.destination;

import org.jspecify.annotations.NullMarked;
