/** What a host of the JMS provider builds on: the connection factories, and the source of a message-driven bean. */
@NullMarked
package dev.parley.jms.provider;

import org.jspecify.annotations.NullMarked;
