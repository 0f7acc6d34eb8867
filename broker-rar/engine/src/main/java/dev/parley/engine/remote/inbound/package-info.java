/** Stores the messages and acknowledgements that come from other brokers, and answers them. */
@NullMarked
package dev.parley.engine.remote.inbound;

import org.jspecify.annotations.NullMarked;
