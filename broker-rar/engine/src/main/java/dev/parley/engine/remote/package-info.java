/** Drives the exchange of messages with other brokers, whose parts are in the packages below this one. */
@NullMarked
package dev.parley.engine.remote;

import org.jspecify.annotations.NullMarked;
