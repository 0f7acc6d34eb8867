/** TCP connections between brokers: the login, TLS, frames and heartbeats of docs/internals/protocol.md. */
@NullMarked
package dev.parley.transport;

import org.jspecify.annotations.NullMarked;
