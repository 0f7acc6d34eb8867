/** The options and the exception translation that every other JMS package uses. */
@NullMarked
package dev.parley.jms.support;

import org.jspecify.annotations.NullMarked;
