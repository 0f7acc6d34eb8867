/** Binds the queues, topics and connection factories of the server's configuration in JNDI. */
@NullMarked
package dev.parley.wildfly.extension.jms;

import org.jspecify.annotations.NullMarked;
