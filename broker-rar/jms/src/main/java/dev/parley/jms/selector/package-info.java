/** Internal. Message selectors, with the syntax of the specification and nothing more. */
@NullMarked
package dev.parley.jms.selector;

import org.jspecify.annotations.NullMarked;
