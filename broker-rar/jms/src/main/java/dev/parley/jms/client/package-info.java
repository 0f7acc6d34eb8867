/** The classic JMS API: connections, sessions, producers and consumers. */
@NullMarked
package dev.parley.jms.client;

import org.jspecify.annotations.NullMarked;
