/** Internal. What a host builds on: the connection factory, and the source of a message-driven bean. */
@NullMarked
package dev.parley.jms.provider;

import org.jspecify.annotations.NullMarked;
