/** Subscriptions, temporary destinations and client ids, which come and go at run time. */
@NullMarked
package dev.parley.engine.subscription;

import org.jspecify.annotations.NullMarked;
