/** Message selectors as JMS defines them, for consumers and for an operator's repairs. */
@NullMarked
package dev.parley.engine.selector;

import org.jspecify.annotations.NullMarked;
