/** The sockets and Proton's state, which only the event loop touches. */
@NullMarked
package dev.parley.amqp.protocol;

import org.jspecify.annotations.NullMarked;
