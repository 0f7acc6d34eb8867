/** Turns JMS sends, receives and subscriptions into statements of the engine. */
@NullMarked
package dev.parley.jms.routing;

import org.jspecify.annotations.NullMarked;
