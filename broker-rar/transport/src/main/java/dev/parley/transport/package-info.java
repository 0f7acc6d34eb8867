/** Internal. Connections between brokers, as docs/protocol.md describes them. */
@NullMarked
package dev.parley.transport;

import org.jspecify.annotations.NullMarked;
