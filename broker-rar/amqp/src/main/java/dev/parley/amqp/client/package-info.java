/** What a signed-on client does in the broker. It runs on that client's worker, never on the event loop. */
@NullMarked
package dev.parley.amqp.client;

import org.jspecify.annotations.NullMarked;
