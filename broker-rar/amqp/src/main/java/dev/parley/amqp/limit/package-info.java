/** The limits of the port, and the memory, threads and store connections that its clients share. */
@NullMarked
package dev.parley.amqp.limit;

import org.jspecify.annotations.NullMarked;
