/** Subscriptions, temporary destinations and client ids as values. No DDL defines them, so they are kept apart from the definitions. */
@NullMarked
package dev.parley.engine.mailbox;

import org.jspecify.annotations.NullMarked;
