/** Parses and evaluates message selectors, with exactly the syntax of the JMS specification. */
@NullMarked
package dev.parley.jms.selector;

import org.jspecify.annotations.NullMarked;
