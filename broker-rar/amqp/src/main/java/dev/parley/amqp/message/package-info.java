/** Converts between AMQP messages and JMS messages, by the AMQP JMS mapping. */
@NullMarked
package dev.parley.amqp.message;

import org.jspecify.annotations.NullMarked;
