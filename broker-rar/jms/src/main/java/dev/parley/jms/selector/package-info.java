/** Gives the engine's message selectors the exception that JMS asks for. */
@NullMarked
package dev.parley.jms.selector;

import org.jspecify.annotations.NullMarked;
