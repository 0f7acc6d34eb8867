/** Service Broker's error numbers, and the checks of callers' arguments. */
@NullMarked
package dev.parley.engine.error;

import org.jspecify.annotations.NullMarked;
