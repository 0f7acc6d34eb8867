/**
 * Internal. Dialogs whose far side is on another broker: routing, transmission, forwarding and dialog security.
 *
 * <p>The far side has a {@linkplain dev.parley.engine.remote.StandIn stand-in} in this broker's store, so an
 * application's transaction treats it as it does a local one. docs/internals/protocol.md describes what goes over the wire.
 */
@NullMarked
package dev.parley.engine.remote;

import org.jspecify.annotations.NullMarked;
