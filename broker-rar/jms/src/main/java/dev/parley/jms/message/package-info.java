/** The JMS message types, and their conversion to and from what the broker stores. */
@NullMarked
package dev.parley.jms.message;

import org.jspecify.annotations.NullMarked;
