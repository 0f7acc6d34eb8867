/** Internal. Sending and receiving, as statements of the engine. */
@NullMarked
package dev.parley.jms.routing;

import org.jspecify.annotations.NullMarked;
