/** The AMQP 1.0 port. Nothing here is API: the setting {@code amqpPort} switches it on. */
@NullMarked
package dev.parley.amqp;

import org.jspecify.annotations.NullMarked;
