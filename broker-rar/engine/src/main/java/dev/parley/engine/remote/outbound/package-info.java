/** Sends stored messages to other brokers, and retries until they are acknowledged. */
@NullMarked
package dev.parley.engine.remote.outbound;

import org.jspecify.annotations.NullMarked;
