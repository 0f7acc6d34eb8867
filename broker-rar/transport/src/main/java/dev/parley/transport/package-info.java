/** Internal. Connections between brokers, as docs/internals/protocol.md describes them. */
@NullMarked
package dev.parley.transport;

import org.jspecify.annotations.NullMarked;
