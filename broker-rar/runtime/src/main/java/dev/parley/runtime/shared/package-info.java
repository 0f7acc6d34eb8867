/** The shared-datasource mode: the broker's SQL runs on the application's connection, in its JTA transactions. */
@NullMarked
package dev.parley.runtime.shared;

import org.jspecify.annotations.NullMarked;
